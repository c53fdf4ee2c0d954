// Highway, compiled for the one instruction set that the build targets.
#pragma once

#include <hwy/highway.h>

namespace kenning::simd {

namespace hn = hwy::HWY_NAMESPACE;

// Capped at 256 bits, so that a size that is a multiple of 32 fills whole vectors on every target.
using Floats = hn::CappedTag<float, 8>;
using Ints = hn::Repartition<int32_t, Floats>;
using Shorts = hn::Repartition<int16_t, Floats>;
using Bytes = hn::Repartition<uint8_t, Floats>;

inline constexpr size_t kLanes = hn::MaxLanes(Floats());

}  // namespace kenning::simd
