#include "train/quantize.h"

#include <ranges>

namespace kenning {
namespace {

using Values = Eigen::ArrayXf;

float limitFor(size_t bits) { return static_cast<float>((1U << bits) - 1) / 2; }

/// Levels are the half-integers from -limit to limit.
Values bestLevels(const Values& vector, const Values& scales, float limit) {
  const int steps = limit < 1 ? 0 : 24;  // With two levels the step does not matter.
  const Values scaled = vector / scales;
  const float widest = std::max(scaled.abs().maxCoeff(), 1e-20F) / limit;
  const float narrowest = widest * (limit > 100 ? 0.95F : 0.35F);
  Values best;
  Values levels;
  float bestCosine = -2;
  for (int i = 0; i <= steps; ++i) {
    const float step =
        widest + (narrowest - widest) * static_cast<float>(i) / static_cast<float>(std::max(1, steps));
    levels = ((scaled / step).floor() + 0.5F).min(limit).max(-limit);
    const float cosine = (levels * scales * vector).sum() / (levels * scales).matrix().norm();
    if (cosine > bestCosine) std::tie(best, bestCosine) = std::tie(levels, cosine);
  }
  return best;
}

}  // namespace

size_t tierOf(const TierSizes& tiers, size_t row) {
  size_t tier = 0;
  for (; row >= tiers[tier]; ++tier) row -= tiers[tier];
  return tier;
}

size_t bytesOf(const TierSizes& tiers, size_t dimensions) {
  size_t bits = 0;
  for (size_t tier = 0; tier < tiers.size(); ++tier) bits += tiers[tier] * VectorTable::kTierBits[tier];
  return bits * widthFor(dimensions) / 8;
}

TierSizes tiersWithin(size_t bytes, size_t rows, size_t dimensions, size_t leastBits) {
  // For each bit spent, going to 8 bits removes a 20th of the squared error that going to 4 does, and that a
  // fifth of what going to 2 does. A row's use falls with its rank, so the tiers end at ranks in those
  // ratios.
  const auto tiersFor = [&](size_t reach) -> TierSizes {
    const size_t eight = std::min(rows, reach / 100);
    const size_t four = std::min(rows, reach / 5);
    const size_t two = leastBits > 1 ? rows : std::min(rows, reach);
    return {eight, four - eight, two - four, rows - two};
  };
  const auto reaches = std::views::iota(size_t{1}, 100 * rows + 1);
  const auto tooMany = std::ranges::partition_point(
      reaches, [&](size_t reach) { return bytesOf(tiersFor(reach), dimensions) <= bytes; });
  return tiersFor(static_cast<size_t>(tooMany - reaches.begin()));
}

Vector roundedDirection(const Vector& vector, const Vector& scales, size_t bits) {
  return (bestLevels(vector, scales, limitFor(bits)) * scales.array()).matrix().normalized();
}

Vector dimensionScales(const MatrixView& vectors) {
  return (vectors.rowwise().squaredNorm() / static_cast<float>(std::max<Index>(1, vectors.cols())))
      .cwiseSqrt()
      .cwiseMax(1e-4F);
}

void writeVectorTable(const MatrixView& vectors, const Vector& scales, const TierSizes& tiers,
                      ContainerWriter& out) {
  const size_t width = widthFor(static_cast<size_t>(vectors.rows()));
  std::vector<float> padded(scales.begin(), scales.end());
  padded.resize(width);
  out.array(padded);
  Index column = 0;
  for (size_t tier = 0; tier < tiers.size(); ++tier) {
    const size_t bits = VectorTable::kTierBits[tier];
    const size_t rowBytes = width * bits / 8;
    const float limit = limitFor(bits);
    std::vector<uint8_t> codes(tiers[tier] * rowBytes);
    for (size_t row = 0; row < tiers[tier]; ++row) {
      for (size_t i = 0; const float level : bestLevels(vectors.col(column++), scales, limit)) {
        codes[row * rowBytes + i % rowBytes] |=
            static_cast<uint8_t>(static_cast<unsigned>(level + limit) << i / rowBytes * bits);
        ++i;
      }
    }
    out.array(codes);
  }
}

}  // namespace kenning
