#include "support/testing.h"
#include "train/quantize.h"
#include "train/skip_gram.h"

namespace kenning::testing {
namespace {

struct Plane {
  Matrix vectors;

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(vectors.cols()); }
  [[nodiscard]] static Vector newSum() { return Vector::Zero(2); }
  void add(Vector& sum, uint32_t word, float weight) const { sum += weight * vectors.col(word); }
  void store(uint32_t word, Vector& sum) { vectors.col(word) = std::exchange(sum, newSum()); }
};

Vector spelled(std::string_view form) {
  Vector vector(160);
  spell(form, {vector.data(), vector.size()});
  return vector;
}

}  // namespace

TEST_CASE("stored vectors keep their directions, better with more bits") {
  Random random(1);
  Matrix vectors = randomMatrix(50, 4, 1, random);
  normalizeColumns(vectors);
  const OwnedContainer file = sectionOf(
      [&](ContainerWriter& out) { writeVectorTable(vectors, Vector::Ones(50), {1, 1, 1, 1}, out); });
  SectionReader section = file->open("test");
  const VectorTable table(section, 50);
  Vector decoded(64);
  std::array<float, 4> scores{};
  for (Index row = 0; const double least : {0.9999, 0.99, 0.93, 0.8}) {
    table.decode(static_cast<size_t>(row), 2, {decoded.data(), 64});
    CHECK((decoded.norm() == near(2) && decoded.tail(14).isZero(0)));
    CHECK(decoded.head(50).dot(vectors.col(row)) / 2 > least);
    table.scoreAll({decoded.data(), 64}, scores);
    CHECK(scores[static_cast<size_t>(row++)] == near(2, 1e-3));
  }
}

TEST_CASE("a scan of the widest rows agrees with decoding them") {
  constexpr auto kWidest = static_cast<Index>(kMaxDimensions);
  Random random(2);
  Matrix vectors = randomMatrix(kWidest, 8, 1, random);
  vectors.col(0).setOnes();  // The largest sum that there can be.
  normalizeColumns(vectors);
  const OwnedContainer file = sectionOf(
      [&](ContainerWriter& out) { writeVectorTable(vectors, Vector::Ones(kWidest), {2, 2, 2, 2}, out); });
  SectionReader section = file->open("test");
  const VectorTable table(section, kMaxDimensions);
  Vector decoded(kWidest);
  std::array<float, 8> scores{};
  for (auto query : vectors.colwise()) {
    table.scoreAll({query.data(), kWidest}, scores);
    for (size_t row = 0; row < scores.size(); ++row) {
      table.decode(row, 1, {decoded.data(), kWidest});
      CHECK(scores[row] == near(decoded.dot(query), 1e-3));
    }
  }
}

TEST_CASE("principal axes are found in narrow vectors and in very wide ones") {
  for (const Index width : {8, 1500}) {
    Random random(3);
    Matrix vectors = randomMatrix(width, 12, 0.01F, random);
    vectors(5, 0) = 9;
    vectors(2, 1) = 4;
    const Matrix axes = principalAxes(vectors, 2);
    CHECK((std::abs(axes(0, 5)) == near(1, 0.01) && std::abs(axes(1, 2)) == near(1, 0.01)));
    CHECK((axes * axes.transpose()).isIdentity(1e-4F));
  }
}

TEST_CASE("spelling vectors are near for near spellings alone") {
  CHECK(spelled("xj-9000").dot(spelled("xj-9000")) == near(1));
  CHECK(spelled("zorblaxian").dot(spelled("zorblaxion")) > 0.5);
  CHECK(std::abs(spelled("zorblaxian").dot(spelled("quuxify"))) < 0.25);
  CHECK(std::abs(spelled("\U0001F600").dot(spelled("\U0001F601"))) < 0.25);
}

TEST_CASE("bits go to the commonest rows, within the bytes") {
  // At 64 dimensions, a bit a value takes 8 bytes.
  CHECK(tiersWithin(0, 1000, 64, 1) == TierSizes{0, 0, 0, 1000});
  CHECK(tiersWithin(0, 1000, 64, 2) == TierSizes{0, 0, 1000, 0});
  CHECK(tiersWithin(size_t{8} * (5 * 8 + 95 * 4 + 400 * 2 + 500), 1000, 64, 1) == TierSizes{5, 95, 400, 500});
  CHECK(tiersWithin(SIZE_MAX, 1000, 64, 1) == TierSizes{1000, 0, 0, 0});
}

TEST_CASE("Algorithm 1 on a case worked on paper") {
  const Matrix start{{1, 0, 1}, {0, 1, 1}};
  const auto others = [](uint32_t word) {
    return std::vector<Scored>{{(word + 1) % 3, 1}, {(word + 2) % 3, 1}};
  };
  const auto enriched = [&](std::optional<float> alpha, bool online) {
    Plane plane{start};
    enrich(plane, others, alpha, online);
    return plane.vectors;
  };
  CHECK(enriched({}, false) == Matrix{{3, 2, 3}, {2, 3, 3}});
  CHECK(enriched(10, false).col(0) == Vector{{11, 2}});
  // The second word now sees the first as (3, 2): 2 (0, 1) + (1, 1) + (3, 2).
  CHECK(enriched({}, true).col(1) == Vector{{4, 5}});
}

TEST_CASE("the density window reaches a tenth past the nearest neighbour") {
  CHECK(densityWindow(std::vector<Scored>{{1, 0.5F}, {2, 0.46F}, {3, 0.44F}}) == 2);
  CHECK(densityWindow({}) == 0);
}

TEST_CASE("bestOf agrees with a full sort") {
  Random random(2);
  std::vector<float> scores(300);
  for (float& score : scores) score = static_cast<float>(random.below(40));
  const auto all = bestOf(scores, SIZE_MAX, -1);
  REQUIRE(std::ranges::is_sorted(all, std::greater(), &Scored::score));
  for (const size_t limit : {0, 1, 7, 299})
    CHECK(std::ranges::equal(bestOf(scores, limit, -1), std::span(all).first(limit), {}, &Scored::id,
                             &Scored::id));
}

TEST_CASE("a skip-gram update is the textbook one, for any number of rows") {
  Random random(4);
  for (const auto& [inputCount, outputCount] : {std::pair<Index, Index>{1, 2}, {5, 6}}) {
    Matrix inputs = randomMatrix(16, inputCount, 0.3F, random);
    Matrix outputs = randomMatrix(16, outputCount, 0.3F, random);
    Matrix errors = -(1 + (-(outputs.transpose() * inputs).array()).exp()).inverse().matrix();
    errors.row(0).array() += 1;
    const Matrix expectedInputs = inputs + 0.1F * outputs * errors;
    const Matrix expectedOutputs = outputs + 0.1F * inputs * errors.transpose();
    const auto rowsOf = [](Matrix& matrix) {
      std::vector<float*> rows;
      for (auto column : matrix.colwise()) rows.push_back(column.data());
      return rows;
    };
    updateWindow(rowsOf(inputs), rowsOf(outputs), 16, 0.1F);
    CHECK((inputs.isApprox(expectedInputs, 1e-3F) && outputs.isApprox(expectedOutputs, 1e-3F)));
  }
}

}  // namespace kenning::testing
