#include "simd/layer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "simd/lanes.h"

namespace kenning {
namespace {

using namespace simd;

// Two rows share each 16 bits, as 256 * high + (low + 128). A shift gives the high row's weights, and the low
// row's sum follows from the product with the whole, so that no byte is widened. Sums may wrap on the way.
constexpr int kLowOffset = 128;
constexpr size_t kVectorsInBlock = 2;
constexpr size_t kTwinsInBlock = kVectorsInBlock * kLanes;
constexpr size_t kBlockRows = 2 * kTwinsInBlock;

}  // namespace

void toFixedPoint(const float* values, size_t count, float scale, int16_t* out) {
  const auto round = [scale](const float* from) {
    return hn::NearestInt(hn::Mul(hn::LoadU(Floats(), from), hn::Set(Floats(), scale)));
  };
  for (size_t i = 0; i < count; i += 2 * kLanes) {
    hn::StoreU(hn::OrderedDemote2To(Shorts(), round(values + i), round(values + i + kLanes)), Shorts(),
               out + i);
  }
}

Layer::Layer(SectionReader& section, size_t outputs, size_t inputs) : outputs_(outputs), inputs_(inputs) {
  section.require(inputs % 2 == 0 && inputs <= kMaxInputs, "a layer has an unusable width");
  const auto weights = section.array<int8_t>(uint64_t{outputs} * inputs);
  const auto scales = section.array<float>(outputs);
  const auto biases = section.array<float>(outputs);
  const size_t rows = (outputs + kRowMultiple - 1) / kRowMultiple * kRowMultiple;
  scales_.assign(scales.begin(), scales.end());
  scales_.resize(rows);
  biases_.assign(biases.begin(), biases.end());
  biases_.resize(rows);

  twins_ = std::make_unique<int16_t[]>(rows / 2 * inputs);
  for (size_t row = 0; row < outputs; row += 2) {
    // The last row may have no twin.
    const int8_t* high = &weights[row * inputs];
    const int8_t* low = row + 1 < outputs ? high + inputs : high;
    int16_t* to = &twins_[placeOf(row, 0)];
    for (size_t input = 0; input < inputs; input += 2, to += 2 * kTwinsInBlock) {
      for (size_t i = 0; i < 2; ++i)
        to[i] = static_cast<int16_t>(256 * high[input + i] + low[input + i] + kLowOffset);
    }
  }
}

size_t Layer::placeOf(size_t row, size_t input) const {
  return (row / kBlockRows * inputs_ + input / 2 * 2) * kTwinsInBlock + row % kBlockRows / 2 * 2 + input % 2;
}

float Layer::weight(size_t row, size_t input) const {
  const int twin = twins_[placeOf(row, input)];
  return static_cast<float>(row % 2 == 0 ? twin >> 8 : (twin & 0xFF) - kLowOffset) * scales_[row];
}

template <size_t Count>
void Layer::applyTo(const int16_t* in, float unit, float* out) const {
  using Sums = std::array<std::array<hn::Vec<Ints>, kVectorsInBlock>, Count>;
  std::array<uint32_t, Count> offsets;
  for (size_t item = 0; item < Count; ++item)
    offsets[item] = kLowOffset * std::accumulate(in + item * inputs_, in + (item + 1) * inputs_, 0U);
  for (size_t firstRow = 0; firstRow < stride(); firstRow += kBlockRows) {
    Sums highs;
    for (auto& sums : highs) sums.fill(hn::Zero(Ints()));
    Sums wholes = highs;
    const int16_t* twins = &twins_[placeOf(firstRow, 0)];
    const size_t used = firstRow < outputs_ ? inputs_ : 0;  // A block of padding has no sums.
    for (size_t input = 0; input < used; input += 2, twins += 2 * kTwinsInBlock) {
      for (size_t item = 0; item < Count; ++item) {
        int32_t pair = 0;
        std::memcpy(&pair, in + item * inputs_ + input, sizeof pair);
        const auto pairs = hn::BitCast(Shorts(), hn::Set(Ints(), pair));
        for (size_t v = 0; v < kVectorsInBlock; ++v) {
          const auto whole = loadShorts(twins + v * 2 * kLanes);
          wholes[item][v] = hn::Add(wholes[item][v], hn::WidenMulPairwiseAdd(Ints(), pairs, whole));
          highs[item][v] =
              hn::Add(highs[item][v], hn::WidenMulPairwiseAdd(Ints(), pairs, hn::ShiftRight<8>(whole)));
        }
      }
    }
    for (size_t item = 0; item < Count; ++item) {
      const auto store = [&](size_t row, auto sums) {
        const auto scale = hn::Mul(hn::LoadU(Floats(), &scales_[row]), hn::Set(Floats(), unit));
        const auto scaled = hn::Mul(hn::ConvertTo(Floats(), sums), scale);
        hn::StoreU(hn::Add(scaled, hn::LoadU(Floats(), &biases_[row])), Floats(),
                   out + item * stride() + row);
      };
      const auto offset = hn::Set(Ints(), static_cast<int32_t>(offsets[item]));
      for (size_t v = 0; v < kVectorsInBlock; ++v) {
        const auto high = highs[item][v];
        const auto low = hn::Sub(hn::Sub(wholes[item][v], hn::ShiftLeft<8>(high)), offset);
        store(firstRow + 2 * v * kLanes, hn::InterleaveWholeLower(Ints(), high, low));
        store(firstRow + (2 * v + 1) * kLanes, hn::InterleaveWholeUpper(Ints(), high, low));
      }
    }
  }
}

void Layer::apply(const int16_t* in, size_t count, float unit, float* out) const {
  size_t item = 0;
  for (; item + 2 <= count; item += 2) applyTo<2>(in + item * inputs_, unit, out + item * stride());
  if (item < count) applyTo<1>(in + item * inputs_, unit, out + item * stride());
}

}  // namespace kenning
