#pragma once

#include "engine.h"
#include "kenning/jobs.h"

namespace kenning {

/// Names each theme, differently, by a few words that its members use. `centres` has each theme's direction
/// away from the mean of all.
void nameThemes(std::span<Theme> themes, const Eigen::MatrixXf& centres, const Engine& engine);

}  // namespace kenning
