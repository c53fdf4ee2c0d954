#include "train/tensor_training.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kenning/error.h"

namespace kenning {
namespace {

constexpr size_t kBatchSize = 256;
constexpr uint32_t kPatience = 2;

template <class Visit>
void forEachBatch(std::span<const Triple> triples, const Visit& visit) {
  for (size_t first = 0; first < triples.size(); first += kBatchSize) {
    visit(triples.subspan(first, std::min(kBatchSize, triples.size() - first)));
  }
}

void requireStable(float loss, float lossAtStart) {
  if (std::isfinite(loss) && loss < 100 * lossAtStart + 1) return;
  throw Error(errors::kDiverged,
              "tensor training diverged. Lower tensors.rate in the recipe, say to a tenth");
}

TensorWeights withRandomFactors(Index dimensions, const TensorSettings& settings, float deviation,
                                Random& random) {
  TensorWeights weights(settings.form, dimensions, settings.rank);
  for (Matrix* factor : {&weights.u, &weights.v})
    *factor = randomMatrix(factor->rows(), dimensions, deviation, random);
  return weights;
}

/// From a function of vectors of `length` to the same function of unit vectors.
TensorWeights forUnitVectors(TensorWeights weights, float length) {
  weights.u *= length;
  weights.identityWeight *= length;
  return weights;
}

struct Batch {
  Batch(const Matrix& vectors, std::span<const Triple> triples, float length)
      : x(length * gather(vectors, triples, &Triple::dependent)),
        y(length * gather(vectors, triples, &Triple::head)),
        z(length * gather(vectors, triples, &Triple::phrase)),
        weights(std::ssize(triples)) {
    std::ranges::transform(triples, weights.begin(), &Triple::weight);
  }

  Matrix x, y, z;
  Vector weights;
};

/// Returns the weighted loss, and replaces `composed` with its gradient.
float takeLoss(Matrix& composed, const Batch& batch, const TensorSettings& settings) {
  if (settings.loss == TensorLoss::Squared) {
    composed -= batch.z;
    const float loss = composed.colwise().squaredNorm().dot(batch.weights);
    composed = 2 * composed * batch.weights.asDiagonal();
    return loss;
  }
  const Vector inverseLengths = composed.colwise().norm().cwiseMax(1e-9F).cwiseInverse();
  const Matrix directions = composed * inverseLengths.asDiagonal();
  const Matrix targets = batch.z / (settings.temperature * settings.vectorLength);
  Matrix scores = targets.transpose() * directions;
  float loss = 0;
  for (Index i = 0; i < scores.cols(); ++i) loss += batch.weights[i] * softmaxGradient(scores.col(i), i);
  composed.noalias() = targets * scores;
  composed -= directions * composed.cwiseProduct(directions).colwise().sum().eval().asDiagonal();
  composed = composed * inverseLengths.cwiseProduct(batch.weights).asDiagonal();
  return loss;
}

float heldOutLoss(const TensorWeights& weights, const TensorData& data, const TensorSettings& settings) {
  float loss = 0;
  forEachBatch(data.heldOut, [&](std::span<const Triple> triples) {
    const Batch batch(data.vectors, triples, settings.vectorLength);
    Matrix composed = weights.apply(batch.x, batch.y);
    loss += takeLoss(composed, batch, settings);
  });
  return loss;
}

/// Ridge regression toward the plain sum.
void startMatrices(const TensorData& data, const TensorSettings& settings, TensorWeights& weights) {
  constexpr float kRidge = 3;
  const Index dimensions = weights.dimensions();
  const Batch all(data.vectors, data.training, settings.vectorLength);
  Matrix both(2 * dimensions, all.x.cols());
  both << all.x, all.y;
  const float sumScale =
      all.z.cwiseProduct(all.x + all.y).sum() / std::max(1e-9F, (all.x + all.y).squaredNorm());
  const Matrix rest = all.z - sumScale * (all.x + all.y);
  const Matrix map = fitLinearMap(both, rest, kRidge * settings.vectorLength * settings.vectorLength);
  weights.m = map.leftCols(dimensions) + sumScale * Matrix::Identity(dimensions, dimensions);
  weights.n = map.rightCols(dimensions) + sumScale * Matrix::Identity(dimensions, dimensions);
}

/// `factor * vectors` for the member's columns, multiplying each distinct one once.
Matrix projectOnce(const Matrix& factor, const Matrix& vectors, std::span<const Triple> triples,
                   uint32_t Triple::* member) {
  ankerl::unordered_dense::set<uint32_t> distinct;
  std::vector<Index> places;
  for (const Triple& triple : triples) {
    // Inserting may move the set's values, so it comes before `begin()`.
    const auto place = distinct.insert(triple.*member).first;
    places.push_back(place - distinct.begin());
  }
  const Matrix products = factor * Matrix(vectors(Eigen::placeholders::all, distinct.values()));
  return products(Eigen::placeholders::all, places);
}

}  // namespace

Matrix gather(const Matrix& vectors, std::span<const Triple> triples, uint32_t Triple::* member) {
  Matrix columns(vectors.rows(), std::ssize(triples));
  for (Index i = 0; const Triple& triple : triples) columns.col(i++) = vectors.col(triple.*member);
  return columns;
}

TensorWeights trainTensorAsPublished(const TensorData& data, const TensorSettings& settings, Random& random) {
  const Index dimensions = data.vectors.rows();
  TensorSettings sliced = settings;
  sliced.form = TensorForm::Sliced;
  TensorWeights weights = withRandomFactors(dimensions, sliced, 0.01F, random);
  if (!settings.identityTerm) weights.identityWeight = 0;
  std::vector<Triple> order(data.training.begin(), data.training.end());
  float rate = settings.rate;
  TensorWeights::Projections projections;
  for (uint32_t epoch = 0; epoch < settings.epochs; ++epoch, rate *= 0.99F) {
    random.shuffle(order);
    for (const Triple& triple : order) {
      const Batch one(data.vectors, {&triple, 1}, settings.vectorLength);
      projections = {weights.u * one.x.col(0), weights.v * one.y.col(0)};
      const Vector step = 2 * rate * (one.z - weights.apply(one.x, one.y, projections));
      requireStable(step.norm() / rate,
                    std::pow(settings.vectorLength, 2.0F) * static_cast<float>(dimensions));
      const Vector sliceSteps = step.transpose().replicate(weights.rank, 1).reshaped();
      const auto update = [decay = 1 - rate * settings.penalty](Matrix& part, const Vector& change,
                                                                const Matrix& input) {
        for (Index i = 0; i < part.cols(); ++i) part.col(i) = decay * part.col(i) + input(i) * change;
      };
      update(weights.m, step, one.x);
      update(weights.n, step, one.y);
      update(weights.u, sliceSteps.cwiseProduct(projections.right.col(0)), one.x);
      update(weights.v, sliceSteps.cwiseProduct(projections.left.col(0)), one.y);
    }
  }
  return forUnitVectors(std::move(weights), settings.vectorLength);
}

TensorWeights trainTensor(const TensorData& data, const TensorSettings& settings, Random& random) {
  const bool shared = settings.form == TensorForm::Shared;
  TensorWeights weights = withRandomFactors(data.vectors.rows(), settings, shared ? 0.3F : 0.01F, random);
  // Equation 5 adds x.y to every component, which no phrase wants, so the fast trainer leaves it out.
  weights.identityWeight = 0;
  startMatrices(data, settings, weights);
  TensorWeights gradient = weights;
  TensorWeights start = weights;
  TensorWeights best = weights;
  std::vector<Adam> optimizers;
  for (const Matrix* part : weights.parts()) optimizers.emplace_back(part->size());
  const float lossAtStart = heldOutLoss(weights, data, settings);
  float bestLoss = lossAtStart;
  float rate = settings.rate;
  std::vector<Triple> order(data.training.begin(), data.training.end());
  for (uint32_t epoch = 0, failures = 0; epoch < settings.epochs && failures <= kPatience; ++epoch) {
    random.shuffle(order);
    forEachBatch(order, [&](std::span<const Triple> triples) {
      const Batch batch(data.vectors, triples, settings.vectorLength);
      const TensorWeights::Projections projections{weights.u * batch.x, weights.v * batch.y};
      Matrix change = weights.apply(batch.x, batch.y, projections);
      takeLoss(change, batch, settings);
      weights.gradientOf(batch.x, batch.y, projections, change, gradient);
      for (size_t i = 0; i < optimizers.size(); ++i) {
        Matrix& part = *weights.parts()[i];
        part -= rate * settings.penalty * (part - *start.parts()[i]);
        optimizers[i].step(Eigen::Map<Vector>(part.data(), part.size()), gradient.parts()[i]->reshaped(),
                           rate);
      }
    });
    const float loss = heldOutLoss(weights, data, settings);
    requireStable(loss, lossAtStart);
    if (loss < bestLoss) {
      std::tie(best, bestLoss) = std::tie(weights, loss);
    } else {
      ++failures;
      rate /= 3;
    }
  }
  return forUnitVectors(std::move(best), settings.vectorLength);
}

Matrix composeAll(const TensorWeights& weights, const Matrix& vectors, std::span<const Triple> triples) {
  Matrix composed(weights.dimensions(), std::ssize(triples));
  forEachBatch(triples, [&](std::span<const Triple> batch) {
    composed.middleCols(batch.data() - triples.data(), std::ssize(batch)) =
        weights.apply(gather(vectors, batch, &Triple::dependent), gather(vectors, batch, &Triple::head),
                      {projectOnce(weights.u, vectors, batch, &Triple::dependent),
                       projectOnce(weights.v, vectors, batch, &Triple::head)});
  });
  return composed;
}

TensorFit measureFit(Matrix composed, const Matrix& vectors, std::span<const Triple> triples,
                     const MatrixView& rivals) {
  TensorFit fit;
  const auto count = static_cast<float>(std::max<size_t>(1, triples.size()));
  const Matrix truth = gather(vectors, triples, &Triple::phrase);
  fit.squaredError = (composed - truth).squaredNorm() / count;
  normalizeColumns(composed);
  const Vector cosines = composed.cwiseProduct(truth).colwise().sum();
  fit.cosine = cosines.sum() / count;
  constexpr Index kAtOnce = 64;
  for (Index first = 0; first < composed.cols(); first += kAtOnce) {
    const Matrix scores =
        rivals.transpose() * composed.middleCols(first, std::min(kAtOnce, composed.cols() - first));
    for (Index i = 0; i < scores.cols(); ++i) {
      fit.reciprocalRank +=
          1 / count / static_cast<float>(1 + (scores.col(i).array() > cosines[first + i] + 1e-5F).count());
    }
  }
  return fit;
}

}  // namespace kenning
