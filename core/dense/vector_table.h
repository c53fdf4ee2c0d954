#pragma once

#include <algorithm>
#include <array>
#include <mutex>
#include <span>
#include <vector>

#include "dense/vector.h"
#include "format/container.h"

namespace kenning {

/// Stored directions: the first rows have 8 bits a value, the next 4, the next 2 and the rest 1.
class VectorTable {
 public:
  static constexpr std::array<size_t, 4> kTierBits = {8, 4, 2, 1};

  /// A table may have rows of 1 bit a value only if its width is a multiple of this.
  static constexpr size_t kOneBitMultiple = 64;

  VectorTable(SectionReader& section, size_t dimensions, uint32_t formatVersion = kFormatVersion);

  [[nodiscard]] size_t size() const { return tierEnds_.back(); }
  [[nodiscard]] size_t bitsOf(size_t row) const { return kTierBits[tierOf(row)]; }

  [[nodiscard]] std::span<const float> scales() const { return scales_; }

  /// Writes the row with this length.
  void decode(size_t row, float length, DenseRef out) const;

  /// The cosine of each of the first `out.size()` rows with a query of length 1, to about 0.001.
  void scoreAll(const DenseRef& query, std::span<float> out) const;

 private:
  [[nodiscard]] size_t tierOf(size_t row) const {
    return static_cast<size_t>(std::ranges::upper_bound(tierEnds_, row) - tierEnds_.begin());
  }

  /// Returns `visit(codes, bits)`, where `bits` is a compile-time constant.
  template <class Visit>
  auto withCodes(size_t row, const Visit& visit) const;

  /// Writes the row as it is stored, and returns its length.
  float unpack(size_t row, float* out) const;

  std::span<const float> scales_;
  std::array<std::span<const uint8_t>, kTierBits.size()> codes_;
  std::array<size_t, kTierBits.size()> tierEnds_{};
  mutable std::once_flag lengthsFound_;  // At the first scan, so that loading does not wait for them.
  mutable std::vector<float> inverseLengths_;
};

}  // namespace kenning
