#include "dense/vector_table.h"

#include <algorithm>
#include <numeric>

#include "simd/energy.h"
#include "simd/layer.h"

namespace kenning {
namespace {

using namespace simd;

/// A byte holds dimension i in its lowest bits, then i + bytes, and so on, so unpacking needs no shuffles.
template <size_t Bits>
HWY_INLINE float unpackCodes(const uint8_t* codes, std::span<const float> scales, float* out) {
  constexpr int32_t kMask = (1 << Bits) - 1;
  const size_t bytes = scales.size() * Bits / 8;
  for (size_t i = 0; i < bytes; i += kLanes) {
    auto packed = hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<uint8_t, Ints>(), codes + i));
    for (size_t plane = 0; plane < 8 / Bits; ++plane, packed = hn::ShiftRight<Bits>(packed)) {
      const size_t dimension = plane * bytes + i;
      const auto code = hn::ConvertTo(Floats(), hn::And(packed, hn::Set(Ints(), kMask)));
      const auto values =
          hn::Mul(hn::Sub(code, hn::Set(Floats(), kMask / 2.0F)), hn::LoadU(Floats(), &scales[dimension]));
      hn::StoreU(values, Floats(), out + dimension);
    }
  }
  return std::sqrt(energyOf(out, scales.size()));
}

/// With the query's values at most this, a sum over `kMaxDimensions` codes of 8 bits fits in 32.
constexpr float kLargestQueryValue = 8191;

template <size_t Bits>
HWY_INLINE int32_t dotWithCodes(const uint8_t* codes, std::span<const int16_t> query) {
  // A row of 1-bit or 2-bit codes is a multiple of only 8 bytes.
  const hn::CappedTag<int16_t, 8> shorts;
  const hn::Repartition<int32_t, decltype(shorts)> ints;
  const size_t bytes = query.size() * Bits / 8;
  auto sum = hn::Zero(ints);
  for (size_t i = 0; i < bytes; i += hn::Lanes(shorts)) {
    auto packed = hn::PromoteTo(shorts, hn::LoadU(hn::Rebind<uint8_t, decltype(shorts)>(), codes + i));
    for (size_t plane = 0; plane < 8 / Bits; ++plane, packed = hn::ShiftRight<Bits>(packed)) {
      const auto code = hn::And(packed, hn::Set(shorts, (1 << Bits) - 1));
      sum = hn::Add(sum, hn::WidenMulPairwiseAdd(ints, code, hn::LoadU(shorts, &query[plane * bytes + i])));
    }
  }
  return hn::ReduceSum(ints, sum);
}

}  // namespace

VectorTable::VectorTable(SectionReader& section, size_t dimensions, uint32_t formatVersion)
    : scales_(section.array<float>(widthFor(dimensions))) {
  const auto usable = [](float scale) { return scale >= 1e-9F && scale <= 1e3F; };
  section.require(
      std::ranges::all_of(scales_.first(dimensions), usable) &&
          std::ranges::all_of(scales_.subspan(dimensions), [](float scale) { return scale == 0; }),
      "a dimension's scale is out of range");
  size_t rows = 0;
  for (size_t tier = 0; tier < kTierBits.size(); ++tier) {
    const size_t rowBytes = scales_.size() * kTierBits[tier] / 8;
    if (kTierBits[tier] > 1 || formatVersion > 1) codes_[tier] = section.array<uint8_t>();
    section.require(codes_[tier].size() % rowBytes == 0, "a vector is incomplete");
    tierEnds_[tier] = rows += codes_[tier].size() / rowBytes;
  }
  section.require(codes_.back().empty() || scales_.size() % kOneBitMultiple == 0,
                  "vectors of this width cannot have 1 bit a value");
}

template <class Visit>
HWY_INLINE auto VectorTable::withCodes(size_t row, const Visit& visit) const {
  const size_t width = scales_.size();
  if (row < tierEnds_[0]) return visit(&codes_[0][row * width], hwy::SizeTag<8>());
  if (row < tierEnds_[1]) return visit(&codes_[1][(row - tierEnds_[0]) * (width / 2)], hwy::SizeTag<4>());
  if (row < tierEnds_[2]) return visit(&codes_[2][(row - tierEnds_[1]) * (width / 4)], hwy::SizeTag<2>());
  return visit(&codes_[3][(row - tierEnds_[2]) * (width / 8)], hwy::SizeTag<1>());
}

float VectorTable::unpack(size_t row, float* out) const {
  return withCodes(row, [&]<size_t Bits>(const uint8_t* codes, hwy::SizeTag<Bits>) {
    return unpackCodes<Bits>(codes, scales_, out);
  });
}

void VectorTable::decode(size_t row, float length, DenseRef out) const {
  out *= length / unpack(row, out.data());
}

void VectorTable::scoreAll(const DenseRef& query, std::span<float> out) const {
  std::call_once(lengthsFound_, [this] {
    std::vector<float> values(scales_.size());
    inverseLengths_.resize(size());
    for (size_t row = 0; row < size(); ++row) inverseLengths_[row] = 1 / unpack(row, values.data());
  });
  // The scales move to the query, which leaves each row a sum of integers.
  const Eigen::VectorXf scaled =
      query.cwiseProduct(Eigen::Map<const Eigen::VectorXf>(scales_.data(), query.size()));
  const float unit = std::max(scaled.cwiseAbs().maxCoeff(), 1e-20F) / kLargestQueryValue;
  std::vector<int16_t> fixed(scales_.size());
  toFixedPoint(scaled.data(), fixed.size(), 1 / unit, fixed.data());
  const auto total = static_cast<float>(std::accumulate(fixed.begin(), fixed.end(), 0));
  for (size_t row = 0; row < out.size(); ++row) {
    const float dot = withCodes(row, [&]<size_t Bits>(const uint8_t* codes, hwy::SizeTag<Bits>) {
      return static_cast<float>(dotWithCodes<Bits>(codes, fixed)) - total * ((1 << Bits) - 1) / 2;
    });
    out[row] = dot * unit * inverseLengths_[row];
  }
}

}  // namespace kenning
