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
  size_t first = 0;
  for (; first + hn::Lanes(Bytes()) <= bytes.size(); first += hn::Lanes(Bytes())) {
    const auto within = hn::Le(hn::Sub(hn::LoadU(Bytes(), &bytes[first]), start), span);
    for (uint64_t bits = hn::BitsFromMask(Bytes(), within); bits != 0; bits &= bits - 1)
      visit(first + static_cast<size_t>(std::countr_zero(bits)));
  }
  for (; first < bytes.size(); ++first) {
    if (bytes[first] >= lowest && bytes[first] <= highest) visit(first);
  }
}

}  // namespace kenning::simd
