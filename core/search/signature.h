// Random-hyperplane signatures (Charikar 2002): two vectors differ in a bit with probability angle / pi.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

namespace kenning {

using Signature = std::array<uint64_t, 4>;

inline constexpr uint32_t kSignatureBits = 256;

/// From integers, so that every target gives the same bits.
Signature signatureOf(std::span<const int8_t> vector);

inline uint32_t hammingDistance(const Signature& a, const Signature& b) {
  return static_cast<uint32_t>(std::popcount(a[0] ^ b[0]) + std::popcount(a[1] ^ b[1]) +
                               std::popcount(a[2] ^ b[2]) + std::popcount(a[3] ^ b[3]));
}

/// The cosine that two vectors likeliest have, to within 0.01, if their signatures are this far apart.
inline float likelyCosine(uint32_t distance) {
  const float offset = 1 - 2 * static_cast<float>(distance) / kSignatureBits;
  return offset * (1.55F - 0.55F * offset * offset);
}

inline float differingShare(float cosine) {
  return std::acos(std::clamp(cosine, -1.0F, 1.0F)) / std::numbers::pi_v<float>;
}

/// A distance that vectors with at least this cosine seldom exceed: so many standard deviations above the
/// mean.
inline uint32_t farthestLikely(float cosine, float deviations, float bits = kSignatureBits) {
  const float share = differingShare(cosine);
  return static_cast<uint32_t>(bits * share + deviations * std::sqrt(bits * share * (1 - share))) + 2;
}

}  // namespace kenning
