#pragma once

#include "eval/trial_space.h"

namespace kenning {

struct TuningGrid {
  std::vector<float> shifts = {1, 5, 10, 40, 100};
  std::vector<uint32_t> windows = {1, 2, 5};
  std::vector<uint32_t> neighbors = {0, 10, 30, 50, 100, 500, 1000};
};

/// The settings that score best on `development`, as section 5.2 of Kober et al. chooses them: one shift and
/// window for all phrases, and a number of neighbours for each phrase type and composition. Progress goes to
/// standard error.
CountRecipe tuneCountSpace(Stages& stages, CountKind kind, const TuningGrid& grid,
                           std::span<const Benchmark> development);

}  // namespace kenning
