#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "format/container.h"

namespace kenning {

/// Rounds `values * scale` to 16 bits, saturating. `count` is a multiple of 16.
void toFixedPoint(const float* values, size_t count, float scale, int16_t* out);

/// An affine map with 8-bit weights. Sums are exact integers, so every target gives the same bits.
class Layer {
 public:
  static constexpr size_t kRowMultiple = 32;
  static constexpr size_t kMaxInputs = 4096;

  Layer() = default;

  /// Reads the weights (row by row), a scale for each row and a bias for each row.
  Layer(SectionReader& section, size_t outputs, size_t inputs);

  /// `outputs` rounded up to `kRowMultiple`: the distance between results in `out`.
  [[nodiscard]] size_t stride() const { return scales_.size(); }

  /// One weight, at its true scale.
  [[nodiscard]] float weight(size_t row, size_t input) const;

  /// The result for an input of zeros.
  [[nodiscard]] std::span<const float> biases() const { return biases_; }

  /// Maps `count` consecutive input vectors, in which the integer 1 stands for `unit`.
  void apply(const int16_t* in, size_t count, float unit, float* out) const;

 private:
  [[nodiscard]] size_t placeOf(size_t row, size_t input) const;

  template <size_t Count>
  void applyTo(const int16_t* in, float unit, float* out) const;

  size_t outputs_ = 0;
  size_t inputs_ = 0;
  /// Blocks of rows, two to a value. In a block, the two values for a pair of inputs are adjacent.
  std::unique_ptr<int16_t[]> twins_;
  std::vector<float> scales_;
  std::vector<float> biases_;
};

}  // namespace kenning
