#include "simd/layer.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "simd/lanes.h"

namespace kenning {
namespace {

using namespace simd;

constexpr size_t kVectorsInBlock = 4;
constexpr size_t kBlockRows = kVectorsInBlock * kLanes;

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

Layer::Layer(SectionReader& section, size_t outputs, size_t inputs) : inputs_(inputs) {
  section.require(inputs % 2 == 0 && inputs <= kMaxInputs, "a layer has an unusable width");
  const auto weights = section.array<int8_t>(uint64_t{outputs} * inputs);
  const auto scales = section.array<float>(outputs);
  const auto biases = section.array<float>(outputs);
  const size_t rows = (outputs + kRowMultiple - 1) / kRowMultiple * kRowMultiple;
  scales_.assign(scales.begin(), scales.end());
  scales_.resize(rows);
  biases_.assign(biases.begin(), biases.end());
  biases_.resize(rows);

  weights_ = std::make_unique<int8_t[]>(rows * inputs);
  for (size_t row = 0; row < outputs; ++row) {
    int8_t* to = &weights_[placeOf(row, 0)];
    for (size_t input = 0; input < inputs; input += 2, to += 2 * kBlockRows)
      std::memcpy(to, &weights[row * inputs + input], 2);
  }
}

size_t Layer::placeOf(size_t row, size_t input) const {
  return (row / kBlockRows * inputs_ + input / 2 * 2) * kBlockRows + row % kBlockRows * 2 + input % 2;
}

float Layer::weight(size_t row, size_t input) const {
  return static_cast<float>(weights_[placeOf(row, input)]) * scales_[row];
}

template <size_t Count>
void Layer::applyBlock(size_t firstRow, const int16_t* in, float unit, float* out) const {
  std::array<std::array<hn::Vec<Ints>, kVectorsInBlock>, Count> sums;
  for (auto& row : sums) row.fill(hn::Zero(Ints()));
  const int8_t* weights = &weights_[placeOf(firstRow, 0)];
  for (size_t input = 0; input < inputs_; input += 2, weights += 2 * kBlockRows) {
    for (size_t item = 0; item < Count; ++item) {
      int32_t pair = 0;
      std::memcpy(&pair, in + item * inputs_ + input, sizeof pair);
      const auto pairs = hn::BitCast(Shorts(), hn::Set(Ints(), pair));
      for (size_t v = 0; v < kVectorsInBlock; ++v) {
        const auto products = hn::WidenMulPairwiseAdd(Ints(), pairs, loadShorts(weights + v * 2 * kLanes));
        sums[item][v] = hn::Add(sums[item][v], products);
      }
    }
  }
  for (size_t v = 0; v < kVectorsInBlock; ++v) {
    const size_t row = firstRow + v * kLanes;
    const auto scale = hn::Mul(hn::LoadU(Floats(), &scales_[row]), hn::Set(Floats(), unit));
    for (size_t item = 0; item < Count; ++item) {
      const auto scaled = hn::Mul(hn::ConvertTo(Floats(), sums[item][v]), scale);
      hn::StoreU(hn::Add(scaled, hn::LoadU(Floats(), &biases_[row])), Floats(), out + item * stride() + row);
    }
  }
}

void Layer::apply(const int16_t* in, size_t count, float unit, float* out) const {
  for (size_t row = 0; row < stride(); row += kBlockRows) {
    size_t item = 0;
    for (; item + 2 <= count; item += 2) applyBlock<2>(row, in + item * inputs_, unit, out + item * stride());
    if (item < count) applyBlock<1>(row, in + item * inputs_, unit, out + item * stride());
  }
}

}  // namespace kenning
