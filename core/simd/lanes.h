// Highway, compiled for the one instruction set that the build targets.
#pragma once

#include <hwy/highway.h>

#include <bit>
#include <span>

namespace kenning::simd {

namespace hn = hwy::HWY_NAMESPACE;

// Capped at 256 bits, so that a size that is a multiple of 32 fills whole vectors on every target.
using Floats = hn::CappedTag<float, 8>;
using Ints = hn::Repartition<int32_t, Floats>;
using Shorts = hn::Repartition<int16_t, Floats>;
using Bytes = hn::Repartition<uint8_t, Floats>;

inline constexpr size_t kLanes = hn::MaxLanes(Floats());

HWY_INLINE hn::Vec<Shorts> loadShorts(const int16_t* values) { return hn::LoadU(Shorts(), values); }
HWY_INLINE hn::Vec<Shorts> loadShorts(const int8_t* values) {
  return hn::PromoteTo(Shorts(), hn::LoadU(hn::Rebind<int8_t, Shorts>(), values));
}

/// Calls `visit(position)` for each of `bytes` from `lowest` to `highest`, in order.
template <class Visit>
void forEachWithin(std::span<const uint8_t> bytes, uint8_t lowest, uint8_t highest, const Visit& visit) {
  const auto start = hn::Set(Bytes(), lowest);
  const auto span = hn::Set(Bytes(), static_cast<uint8_t>(highest - lowest));
  // A word of bits at a time, since the end of each word's loop is a branch that cannot be foreseen.
  constexpr size_t kStep = 64;
  size_t first = 0;
  for (; first + kStep <= bytes.size(); first += kStep) {
    uint64_t bits = 0;
    for (size_t at = 0; at < kStep; at += hn::MaxLanes(Bytes()))
      bits |= hn::BitsFromMask(Bytes(), hn::Le(hn::Sub(hn::LoadU(Bytes(), &bytes[first + at]), start), span))
              << at;
    for (; bits != 0; bits &= bits - 1) visit(first + static_cast<size_t>(std::countr_zero(bits)));
  }
  for (; first < bytes.size(); ++first) {
    if (bytes[first] >= lowest && bytes[first] <= highest) visit(first);
  }
}

}  // namespace kenning::simd
