#pragma once

#include "simd/lanes.h"

namespace kenning::simd {

using FloatVector = hn::Vec<Floats>;

HWY_INLINE FloatVector constant(float value) { return hn::Set(Floats(), value); }

/// A Padé approximant, within 0.002. It has no fused steps, so that every target rounds alike.
HWY_INLINE FloatVector tanh(FloatVector value) {
  const auto x = hn::Min(hn::Max(value, constant(-3.64F)), constant(3.64F));
  const auto square = hn::Mul(x, x);
  const auto top = hn::Add(hn::Mul(hn::Add(square, constant(105)), square), constant(945));
  const auto bottom =
      hn::Add(hn::Mul(hn::Add(hn::Mul(square, constant(15)), constant(420)), square), constant(945));
  return hn::Div(hn::Mul(x, top), bottom);
}

HWY_INLINE FloatVector sigmoid(FloatVector value) {
  return hn::Add(hn::Mul(tanh(hn::Mul(value, constant(0.5F))), constant(0.5F)), constant(0.5F));
}

}  // namespace kenning::simd
