// From a classifier's outputs to the chances that its best label is right, that another is, and that none is.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace kenning {

class Calibration {
 public:
  enum Outcome : uint8_t { kRight, kWrong, kNone, kOutcomes };

  struct Outputs {
    float best = 0;
    float second = 0;
    float none = 0;  ///< Of the examples that have no label.
  };

  struct Trial {
    Outputs outputs;
    Outcome outcome;
  };

  /// Starts from weights that suit most sets of so many labels and examples, and fits them to the trials.
  Calibration(size_t labels, size_t examples, std::span<const Trial> trials);

  [[nodiscard]] std::array<float, kOutcomes> chancesOf(const Outputs& outputs) const;

 private:
  static constexpr size_t kFeatures = 4;
  using Weights = std::array<std::array<float, kFeatures>, kOutcomes>;

  static Weights startingWeights(size_t labels, size_t examples);

  Weights weights_;
};

}  // namespace kenning
