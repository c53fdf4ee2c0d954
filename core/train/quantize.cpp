#include "train/quantize.h"

#include "dense/vector_table.h"

namespace kenning {
namespace {

using Values = Eigen::ArrayXf;

/// Levels are the half-integers from -limit to limit.
Values bestLevels(const Values& vector, const Values& scales, float limit) {
  constexpr int kSteps = 24;
  const Values scaled = vector / scales;
  const float widest = std::max(scaled.abs().maxCoeff(), 1e-20F) / limit;
  const float narrowest = widest * (limit > 100 ? 0.95F : 0.35F);
  Values best;
  Values levels;
  float bestCosine = -2;
  for (int i = 0; i <= kSteps; ++i) {
    const float step = widest + (narrowest - widest) * static_cast<float>(i) / kSteps;
    levels = ((scaled / step).floor() + 0.5F).min(limit).max(-limit);
    const float cosine = (levels * scales * vector).sum() / (levels * scales).matrix().norm();
    if (cosine > bestCosine) std::tie(best, bestCosine) = std::tie(levels, cosine);
  }
  return best;
}

}  // namespace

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
    const float limit = static_cast<float>((1U << bits) - 1) / 2;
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
