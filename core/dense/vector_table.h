#pragma once

#include <array>
#include <span>

#include "dense/vector.h"
#include "format/container.h"

namespace kenning {

/// Stored directions: the first rows have 8 bits a value, the next 4 and the rest 2.
class VectorTable {
 public:
  static constexpr std::array<size_t, 3> kTierBits = {8, 4, 2};

  VectorTable() = default;
  VectorTable(SectionReader& section, size_t dimensions);

  [[nodiscard]] size_t size() const { return tierEnds_.back(); }
  [[nodiscard]] size_t bitsOf(size_t row) const { return kTierBits[tierOf(row)]; }

  [[nodiscard]] std::span<const float> scales() const { return scales_; }

  /// Writes the row with this length.
  void decode(size_t row, float length, DenseRef out) const;

  /// The cosine of each of the first `out.size()` rows with a query of length 1.
  void scoreAll(const DenseRef& query, std::span<float> out) const;

 private:
  [[nodiscard]] size_t tierOf(size_t row) const {
    return row < tierEnds_[0] ? 0 : (row < tierEnds_[1] ? 1 : 2);
  }

  /// Calls `visit(dimension, values)` for each SIMD vector of the row, and returns the row's squared length.
  template <class Visit>
  float visitRow(size_t row, const Visit& visit) const;

  std::span<const float> scales_;
  std::array<std::span<const uint8_t>, 3> codes_;
  std::array<size_t, 3> tierEnds_{};
};

}  // namespace kenning
