#include "dense/vector_table.h"

#include <algorithm>

#include "simd/lanes.h"

namespace kenning {
namespace {

using namespace simd;

/// A byte holds dimension i in its lowest bits, then i + bytes, and so on, so unpacking needs no shuffles.
template <size_t Bits, class Visit>
HWY_INLINE float visitCodes(const uint8_t* codes, std::span<const float> scales, const Visit& visit) {
  constexpr int32_t kMask = (1 << Bits) - 1;
  const size_t bytes = scales.size() * Bits / 8;
  auto energy = hn::Zero(Floats());
  for (size_t i = 0; i < bytes; i += kLanes) {
    auto packed = hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<uint8_t, Ints>(), codes + i));
    auto squares = hn::Zero(Floats());
    for (size_t plane = 0; plane < 8 / Bits; ++plane, packed = hn::ShiftRight<Bits>(packed)) {
      const size_t dimension = plane * bytes + i;
      const auto code = hn::ConvertTo(Floats(), hn::And(packed, hn::Set(Ints(), kMask)));
      const auto values =
          hn::Mul(hn::Sub(code, hn::Set(Floats(), kMask / 2.0F)), hn::LoadU(Floats(), &scales[dimension]));
      squares = hn::MulAdd(values, values, squares);
      visit(dimension, values);
    }
    energy = hn::Add(energy, squares);
  }
  return hn::ReduceSum(Floats(), energy);
}

}  // namespace

VectorTable::VectorTable(SectionReader& section, size_t dimensions)
    : scales_(section.array<float>(widthFor(dimensions))) {
  const auto usable = [](float scale) { return scale >= 1e-9F && scale <= 1e3F; };
  section.require(
      std::ranges::all_of(scales_.first(dimensions), usable) &&
          std::ranges::all_of(scales_.subspan(dimensions), [](float scale) { return scale == 0; }),
      "a dimension's scale is out of range");
  size_t rows = 0;
  for (size_t tier = 0; tier < kTierBits.size(); ++tier) {
    const size_t rowBytes = scales_.size() * kTierBits[tier] / 8;
    codes_[tier] = section.array<uint8_t>();
    section.require(codes_[tier].size() % rowBytes == 0, "a vector is incomplete");
    tierEnds_[tier] = rows += codes_[tier].size() / rowBytes;
  }
}

template <class Visit>
HWY_INLINE float VectorTable::visitRow(size_t row, const Visit& visit) const {
  const size_t width = scales_.size();
  if (row < tierEnds_[0]) return visitCodes<8>(&codes_[0][row * width], scales_, visit);
  if (row < tierEnds_[1])
    return visitCodes<4>(&codes_[1][(row - tierEnds_[0]) * (width / 2)], scales_, visit);
  return visitCodes<2>(&codes_[2][(row - tierEnds_[1]) * (width / 4)], scales_, visit);
}

void VectorTable::decode(size_t row, float length, DenseRef out) const {
  float* values = out.data();
  const float energy =
      visitRow(row, [values](size_t at, auto part) { hn::StoreU(part, Floats(), values + at); });
  out *= length / std::sqrt(energy);
}

void VectorTable::scoreAll(const DenseRef& query, std::span<float> out) const {
  for (size_t row = 0; row < out.size(); ++row) {
    auto dot = hn::Zero(Floats());
    const float energy = visitRow(row, [&](size_t at, auto part) {
      dot = hn::MulAdd(part, hn::LoadU(Floats(), query.data() + at), dot);
    });
    out[row] = hn::ReduceSum(Floats(), dot) / std::sqrt(energy);
  }
}

}  // namespace kenning
