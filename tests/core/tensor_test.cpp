#include "support/testing.h"
#include "train/tensor_training.h"

namespace kenning::testing {
namespace {

TensorWeights randomTensor(TensorForm form, Index dimensions, Random& random) {
  TensorWeights weights(form, dimensions, 2);
  for (Matrix* part : weights.parts()) *part = randomMatrix(part->rows(), part->cols(), 0.5F, random);
  return weights;
}

Matrix unitVectors(Index dimensions, Index count, Random& random) {
  Matrix vectors = randomMatrix(dimensions, count, 1, random);
  normalizeColumns(vectors);
  return vectors;
}

/// Eight words, and their 64 phrases as a fixed order-sensitive map gives them.
struct ToyLanguage {
  ToyLanguage() : vectors(4, 72) {
    Random random(9);
    vectors.leftCols(8) = unitVectors(4, 8, random);
    for (uint32_t i = 0; i < 64; ++i) {
      vectors.col(8 + i) = (vectors.col(i / 8).reverse() + 2 * vectors.col(i % 8)).normalized();
      triples.push_back({i / 8, i % 8, 8 + i});
    }
    random.shuffle(triples);
  }

  [[nodiscard]] TensorData data() const {
    return {vectors, std::span(triples).first(52), std::span(triples).last(12)};
  }

  [[nodiscard]] float heldOutCosine(const TensorWeights& weights) const {
    return measureFit(composeAll(weights, vectors, data().heldOut), vectors, data().heldOut, vectors).cosine;
  }

  Matrix vectors;
  std::vector<Triple> triples;
};

}  // namespace

TEST_CASE("equation 5 on a case worked on paper") {
  TensorWeights weights(TensorForm::Sliced, 2, 1);
  weights.u << 1, 0, 0, 1;
  weights.v << 1, 1, 2, 0;
  weights.m << 1, 0, 0, 0;
  weights.n << 0, 0, 0, 1;
  // x = (1, 2) and y = (3, 4), so x.y = 11, z1 = 1 * 7 + 11 + 1, and z2 = 2 * 6 + 11 + 4.
  CHECK(weights.apply(Vector{{1, 2}}, Vector{{3, 4}}) == Vector{{19, 27}});
}

TEST_CASE("the low-rank form equals the full tensor of equations 2 and 4") {
  Random random(1);
  const TensorWeights weights = randomTensor(TensorForm::Sliced, 5, random);
  const Matrix xy = unitVectors(5, 2, random);
  const Vector z = weights.apply(xy.col(0), xy.col(1));
  for (Index i = 0; i < 5; ++i) {
    const Matrix slice =
        weights.u.middleRows(2 * i, 2).transpose() * weights.v.middleRows(2 * i, 2) + Matrix::Identity(5, 5);
    CHECK(z[i] == near(xy.col(0).dot(slice * xy.col(1)) + weights.m.row(i).dot(xy.col(0)) +
                       weights.n.row(i).dot(xy.col(1))));
  }
}

TEST_CASE("both forms' gradients agree with finite differences") {
  Random random(2);
  for (const TensorForm form : {TensorForm::Shared, TensorForm::Sliced}) {
    TensorWeights weights = randomTensor(form, 3, random);
    const Matrix x = unitVectors(3, 2, random);
    const Matrix y = unitVectors(3, 2, random);
    const Matrix z = unitVectors(3, 2, random);
    TensorWeights gradient = weights;
    weights.gradientOf(x, y, {weights.u * x, weights.v * y}, 2 * (weights.apply(x, y) - z), gradient);
    for (size_t part = 0; part < 5; ++part) {
      for (Index i = 0; i < weights.parts()[part]->size(); ++i) {
        const auto lossAt = [&](float step) {
          TensorWeights moved = weights;
          (*moved.parts()[part])(i) += step;
          return (moved.apply(x, y) - z).squaredNorm();
        };
        CHECK((*gradient.parts()[part])(i) == near((lossAt(0.01F) - lossAt(-0.01F)) / 0.02F, 0.002));
      }
    }
  }
}

TEST_CASE("a stored tensor agrees with its weights, also for a word that it has seen") {
  Random random(3);
  for (const TensorForm form : {TensorForm::Shared, TensorForm::Sliced}) {
    const TensorWeights weights = randomTensor(form, 20, random);
    const OwnedContainer file = sectionOf([&](ContainerWriter& out) { weights.write(out); });
    SectionReader section = file->open("test");
    const Tensor tensor(section, 20);
    Matrix words = Matrix::Zero(32, 3);
    words.topRows(20) = unitVectors(20, 3, random);
    Tensor::Workspace workspace;
    for (const auto& [x, y] : {std::pair{0U, 1U}, {0U, 2U}, {1U, 0U}}) {
      Vector z(32);
      tensor.apply({{words.col(x).data(), 32}, x}, {{words.col(y).data(), 32}, y}, workspace, {z.data(), 32});
      const Vector expected = weights.apply(words.col(x).head(20), words.col(y).head(20)).normalized();
      CHECK(z.head(20).dot(expected) > 0.999);
      CHECK(Vector(TensorWeights(tensor).apply(words.col(x).head(20), words.col(y).head(20)))
                .normalized()
                .dot(expected) > 0.999);
    }
  }
}

TEST_CASE("each trainer learns a composition that holds for unseen phrases") {
  const ToyLanguage language;
  Random random(1);
  const TensorSettings published{
      .form = TensorForm::Sliced, .rank = 2, .epochs = 12, .rate = 0.08F, .penalty = 0};
  CHECK(language.heldOutCosine(trainTensorAsPublished(language.data(), published, random)) > 0.9);
  for (const TensorLoss loss : {TensorLoss::Squared, TensorLoss::Contrastive}) {
    CHECK(language.heldOutCosine(trainTensor(
              language.data(), {.loss = loss, .rank = 2, .epochs = 10, .rate = 0.02F}, random)) > 0.97);
  }
}

TEST_CASE("a diverging run stops with advice") {
  const ToyLanguage language;
  Random random(1);
  const TensorSettings wild{.loss = TensorLoss::Squared, .rank = 2, .rate = 1000};
  CHECK_THROWS_WITH(trainTensorAsPublished(language.data(), wild, random),
                    ContainsSubstring("Lower tensors.rate"));
  CHECK_THROWS_WITH(trainTensor(language.data(), wild, random), ContainsSubstring("Lower tensors.rate"));
}

}  // namespace kenning::testing
