#pragma once

#include <array>

#include "train/matrix.h"

namespace kenning {

/// How many rows, in order, get 8, 4 and 2 bits a value.
using TierSizes = std::array<size_t, 3>;

/// Each dimension's root mean square, over unit vectors.
Vector dimensionScales(const MatrixView& vectors);

/// Writes what `VectorTable` reads. Each row takes the step between levels that best keeps its direction.
void writeVectorTable(const MatrixView& vectors, const Vector& scales, const TierSizes& tiers,
                      ContainerWriter& out);

}  // namespace kenning
