// What an encoder is asked to do. Each loss takes unit vectors as columns, adds its gradient with respect to
// them to `change`, and returns its value.
#pragma once

#include <span>

#include "train/matrix.h"

namespace kenning {

/// Distillation: the sum over the texts of 1 - the cosine with their targets.
float targetLoss(const Matrix& vectors, const Matrix& targets, Matrix& change);

/// What must hold of the cosines between one text and a few others.
struct Contrast {
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t anchor = 0;
  uint32_t near = kAbsent;  ///< Must score at least `least`, and more than each of `far` by a margin.
  std::array<uint32_t, 2> far{kAbsent, kAbsent};  ///< Must score at most `most`.
  float least = -1;
  float most = 1;

  /// Those that are not absent.
  [[nodiscard]] std::vector<uint32_t*> texts() {
    std::vector<uint32_t*> present{&anchor, &near, &far[0], &far[1]};
    std::erase_if(present, [](const uint32_t* text) { return *text == kAbsent; });
    return present;
  }
};

inline constexpr float kContrastMargin = 0.2F;

/// The sum of the distances by which the contrasts fail. Their texts are columns of `vectors`. A loss on
/// cosines would have no gradient where it is most needed, between texts whose vectors are still the same.
float contrastLoss(const Matrix& vectors, std::span<const Contrast> contrasts, Matrix& change);

inline constexpr float kPairTemperature = 0.1F;
inline constexpr float kLeastOfPair = 0.7F;

/// Columns 2i and 2i + 1 mean the same. Each must pick the other out from those of the other pairs, by
/// cross-entropy times the temperature, and reach `kLeastOfPair` with it.
float pairLoss(const Matrix& vectors, Matrix& change);

}  // namespace kenning
