#include <future>
#include <ranges>
#include <set>

#include "io/decoder.h"
#include "jobs/calibration.h"
#include "jobs/k_means.h"
#include "jobs/local_ridge.h"
#include "records/passages.h"
#include "support/testing.h"

namespace kenning::testing {
namespace {

constexpr Index kWidth = 64;

void add(VectorStore& store, Vector vector) {
  vector.normalize();
  store.resize(store.size() + 1);
  store.set(store.size() - 1, {vector.data(), kWidth});
}

}  // namespace

TEST_CASE("Hamming distances estimate angles") {
  std::array<int8_t, 64> a{100, 0};
  std::array<int8_t, 64> b{71, 71};
  std::array<int8_t, 64> c{0, 100};
  CHECK(hammingDistance(signatureOf(a), signatureOf(b)) == near(64, 21));
  CHECK(hammingDistance(signatureOf(a), signatureOf(c)) == near(128, 24));
}

TEST_CASE("a large store and its cells find planted neighbours") {
  Random random(1);
  const Matrix vectors = randomMatrix(kWidth, 8300, 1, random);
  VectorStore store(kWidth);
  for (const auto& column : vectors.colwise()) add(store, column);
  for (int copy = 0; copy < 2; ++copy) add(store, vectors.col(7) + randomMatrix(kWidth, 1, 0.2F, random));
  Vector query = vectors.col(7).normalized();
  const VectorStore::Probe probe({query.data(), kWidth});
  std::set<uint32_t> visited;
  store.forEachNear(probe, [] { return 0.8F; }, [&](uint32_t row) { visited.insert(row); });
  CHECK(visited == std::set<uint32_t>{7, 8300, 8301});

  Cells cells(store, store.rowsWithDirection(), {});
  cells.erase(8300);
  std::vector<Scored> nearest;
  cells.findNearest(probe.signature, 1, [](uint32_t row) { return row != 7; }, nearest);
  CHECK(nearest.at(0).id == 8301);
  CHECK(nearest[0].score == near(store.cosine(probe, 8301), 0.05));
}

TEST_CASE("a name gives its parts, and then those joined") {
  const auto formsOf = [](std::string_view text) {
    TypedWords typed;
    typed.read(text, english().analyzer.folding());
    return fmt::to_string(fmt::join(std::views::transform(typed.words, &TypedWord::form), " "));
  };
  CHECK(formsOf("label.htmlFor") == "label html for htmlfor labelhtmlfor");
  CHECK(formsOf("C++, v1.5 \u6771\u4EAC") == "c++ v 1 v1 5 v1.5 \u6771 \u4EAC \u6771\u4EAC");
}

TEST_CASE("the score of letters, worked on paper") {
  TextSet set(english(), {});
  set.add(std::array<std::string_view, 3>{"red wine", "red apple", "green tea"}, {});
  // Of 3 rows, a word in one weighs log2(1 + 4 / 1.5)^1.5 = 2.566, and a word in two log2(1 + 4 / 2.5)^1.5
  // = 1.619.
  CHECK(set.letters.weightOf(set.letters.dictionary().find("wine")) == near(2.566, 0.02));
  LetterQuery query(set.letters);
  query.read("red wine", LetterQuery::Typing::Finished);
  CHECK(query.score(0) == near(1));
  CHECK(query.score(2) == 0);
  // Cover and focus are both 1.619 / 4.185 = 0.387, so it is 0.387^1.5 (0.13 + 0.87 * 0.387)^0.25.
  CHECK(query.score(1) == near(0.199, 0.003));
  // Three letters of five are 0.6 + 0.32 * 0.6 = 0.792 like their word, and the focus is 0.792 * 2.566
  // / 4.185.
  query.read("app", LetterQuery::Typing::Unfinished);
  CHECK(query.score(1) == near(0.608, 0.003));
  // The sum is 0.5 + 1.25 * 0.4 = 1, and the score 1 / (1 + 1.25 / 2.25).
  CHECK(Fusion().scoreOf(Fusion().sum(0.5F, 0.4F)) == near(0.6429));
  CHECK(Fusion().leastSumFor(0.6429F) == near(0.999, 1e-3));
}

TEST_CASE("passages hold every word once, and none is too long") {
  Random random(2);
  for (int round = 0; round < 50; ++round) {
    std::string text;
    while (text.size() < 1500)
      text += std::array{"word", " ", " ", ". Next", "\n", "\u6771"}[random.below(round % 2 == 0 ? 6 : 1)];
    std::string joined;
    for (const std::string_view passage : passagesOf(text)) {
      CHECK((passage.size() <= kLongestPassage && isUtf8(passage)));
      joined += passage;
    }
    for (std::string* own : {&text, &joined})
      std::erase_if(*own, [](char mark) { return mark == ' ' || mark == '\n'; });
    CHECK(joined == text);
  }
}

TEST_CASE("ridge weights, worked on paper") {
  // Two copies have the kernel [[1.3, 1], [1, 1.3]], and [1, 1] with the same text, so each weighs 1 / 2.3.
  const FixedTexts examples(english(), std::array<std::string_view, 2>{"red wine", "red wine"}, {});
  for (const Scored& weight : LocalRidge(examples).weightsFor("red wine", [](uint32_t) { return true; }))
    CHECK(weight.score == near(1 / 2.3, 0.002));
}

TEST_CASE("k-means and the silhouette, worked on paper") {
  Matrix points(2, 4);
  points << 1, 0.8F, -1, -0.8F, 0, 0.6F, 0, -0.6F;
  Random random(1);
  const Grouping grouping = groupByKMeans(points, 2, 3, random);
  CHECK((grouping.groups[0] == grouping.groups[1] && grouping.groups[1] != grouping.groups[2]));
  // Each point is 0.2 from its partner, and on average 1.9 from the others.
  CHECK(grouping.silhouette(points) == near(1.7 / 1.9));
}

TEST_CASE("calibration learns how often an output is right") {
  std::vector<Calibration::Trial> trials;
  for (int i = 0; i < 400; ++i) {
    trials.push_back({{0.5F, 0.2F}, i % 4 == 0 ? Calibration::kWrong : Calibration::kRight});
    trials.push_back({{0.01F, 0}, Calibration::kNone});
  }
  const Calibration calibration(5, 400, trials);
  CHECK(calibration.chancesOf({0.5F, 0.2F})[Calibration::kRight] == near(0.75, 0.03));
  CHECK(calibration.chancesOf({0.01F, 0})[Calibration::kNone] > 0.9F);
}

TEST_CASE("many threads get one thread's scores from one model") {
  const Model model(readFile(sourceFile("tests/fixtures/format-1/tiny.kenning")));
  const auto scoreOf = [&model](size_t i) {
    Options options;
    options.method = i % 2 == 0 ? "auto" : "apt-union";
    return model.similarity(i % 3 == 0 ? "small dog" : "a big wooden boat", "big cat", options);
  };
  std::vector<std::future<bool>> threads;
  const std::array expected{scoreOf(0), scoreOf(1), scoreOf(2), scoreOf(3), scoreOf(4), scoreOf(5)};
  for (int thread = 0; thread < 4; ++thread) {
    threads.push_back(std::async(std::launch::async, [&] {
      return std::ranges::all_of(std::views::iota(size_t{0}, size_t{120}),
                                 [&](size_t i) { return scoreOf(i) == expected[i % 6]; });
    }));
  }
  for (auto& thread : threads) CHECK(thread.get());
}

}  // namespace kenning::testing
