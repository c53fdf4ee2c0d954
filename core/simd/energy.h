#pragma once

#include <array>

#include "simd/lanes.h"

namespace kenning::simd {

/// The sum of squares, added in the same order on every target, so that what is later rounded to integers
/// rounds alike. `count` is a multiple of 16.
HWY_INLINE float energyOf(const float* values, size_t count) {
  constexpr size_t kSums = 16;
  std::array<hn::Vec<Floats>, kSums / kLanes> sums;
  sums.fill(hn::Zero(Floats()));
  for (size_t first = 0; first < count; first += kSums) {
    for (size_t i = 0; i < sums.size(); ++i) {
      const auto some = hn::LoadU(Floats(), values + first + i * kLanes);
      sums[i] = hn::Add(sums[i], hn::Mul(some, some));
    }
  }
  std::array<float, kSums> parts;
  for (size_t i = 0; i < sums.size(); ++i) hn::StoreU(sums[i], Floats(), &parts[i * kLanes]);
  for (size_t half = kSums / 2; half > 0; half /= 2) {
    for (size_t i = 0; i < half; ++i) parts[i] += parts[i + half];
  }
  return parts[0];
}

}  // namespace kenning::simd
