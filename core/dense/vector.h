#pragma once

#include <Eigen/Core>
#include <cmath>
#include <string_view>

namespace kenning {

/// A dense vector at query time. Its size is the model's dimensions rounded up to `kWidthMultiple`, with
/// zeros.
using DenseRef = Eigen::Map<Eigen::VectorXf>;

inline constexpr size_t kWidthMultiple = 32;
inline constexpr size_t kMaxDimensions = 1024;

constexpr size_t widthFor(size_t dimensions) {
  return (dimensions + kWidthMultiple - 1) / kWidthMultiple * kWidthMultiple;
}

/// Gives `vector` this length. One with no direction becomes zeros, so that no result is ever NaN.
inline void setLength(DenseRef vector, float length) {
  const float scale = length / vector.norm();
  if (std::isfinite(scale) && scale > 0) {
    vector *= scale;
  } else {
    vector.setZero();
  }
}

/// Adds up a pseudo-random vector for each run of three characters. Near spellings get near vectors, and
/// unrelated ones are close to orthogonal. The result has length 1.
void spell(std::string_view form, DenseRef out);

/// A pseudo-random vector of length 1, which tells nothing of how near two seeds are.
void stamp(uint64_t seed, DenseRef out);

}  // namespace kenning
