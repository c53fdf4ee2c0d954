#include "train/encoder_losses.h"

namespace kenning {
namespace {

/// Nearer than this, rounding decides the direction between two vectors.
constexpr float kLeastSquaredDistance = 1e-4F;

}  // namespace

float targetLoss(const Matrix& vectors, const Matrix& targets, Matrix& change) {
  change -= targets;
  return static_cast<float>(vectors.cols()) - vectors.cwiseProduct(targets).sum();
}

float contrastLoss(const Matrix& vectors, std::span<const Contrast> contrasts, Matrix& change) {
  const auto distanceAt = [](float cosine) {
    return std::sqrt(std::max(2 - 2 * cosine, kLeastSquaredDistance));
  };
  float loss = 0;
  for (const Contrast& contrast : contrasts) {
    const auto distance = [&](uint32_t other) {
      return distanceAt(vectors.col(contrast.anchor).dot(vectors.col(other)));
    };
    const auto addDistance = [&](uint32_t other, float sign) {
      const float byCosine = -sign / distance(other);
      change.col(contrast.anchor) += byCosine * vectors.col(other);
      change.col(other) += byCosine * vectors.col(contrast.anchor);
    };
    const auto fails = [&loss](float excess) {
      loss += std::max(0.0F, excess);
      return excess > 0;
    };
    const bool hasNear = contrast.near != Contrast::kAbsent;
    if (hasNear && fails(distance(contrast.near) - distanceAt(contrast.least))) addDistance(contrast.near, 1);
    for (const uint32_t far : contrast.far) {
      if (far == Contrast::kAbsent) continue;
      if (fails(distanceAt(contrast.most) - distance(far))) addDistance(far, -1);
      if (hasNear && fails(distance(contrast.near) + kContrastMargin - distance(far))) {
        addDistance(contrast.near, 1);
        addDistance(far, -1);
      }
    }
  }
  return loss;
}

float pairLoss(const Matrix& vectors, Matrix& change) {
  const Index pairs = vectors.cols() / 2;
  const auto side = [pairs](auto& matrix, Index which) {
    return matrix(Eigen::placeholders::all, Eigen::seqN(which, pairs, 2));
  };
  const Matrix first = side(vectors, 0);
  const Matrix second = side(vectors, 1);
  const Matrix cosines = first.transpose() * second;
  Matrix forwards = cosines / kPairTemperature;
  Matrix backwards = forwards.transpose();
  float loss = 0;
  for (Index i = 0; i < pairs; ++i)
    loss +=
        kPairTemperature / 2 * (softmaxGradient(forwards.col(i), i) + softmaxGradient(backwards.col(i), i));
  Matrix cosineChange = (forwards + backwards.transpose()) / 2;
  for (Index i = 0; i < pairs; ++i) {
    if (cosines(i, i) >= kLeastOfPair) continue;
    loss += kLeastOfPair - cosines(i, i);
    cosineChange(i, i) -= 1;
  }
  side(change, 0) += second * cosineChange.transpose();
  side(change, 1) += first * cosineChange;
  return loss;
}

}  // namespace kenning
