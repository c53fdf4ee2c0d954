#pragma once

#include <array>

#include "dense/vector_table.h"
#include "train/matrix.h"

namespace kenning {

/// How many rows, in order, get 8, 4, 2 and 1 bits a value.
using TierSizes = std::array<size_t, VectorTable::kTierBits.size()>;

size_t tierOf(const TierSizes& tiers, size_t row);

/// Spends at most `bytes` on the rows, which are commonest first. Each gets at least `leastBits`, whatever
/// that takes.
TierSizes tiersWithin(size_t bytes, size_t rows, size_t dimensions, size_t leastBits);
size_t bytesOf(const TierSizes& tiers, size_t dimensions);

/// Each dimension's root mean square, over unit vectors.
Vector dimensionScales(const MatrixView& vectors);

/// What a `VectorTable` would give for the vector, with length 1.
Vector roundedDirection(const Vector& vector, const Vector& scales, size_t bits);

/// Writes what `VectorTable` reads. Each row takes the step between levels that best keeps its direction.
void writeVectorTable(const MatrixView& vectors, const Vector& scales, const TierSizes& tiers,
                      ContainerWriter& out);

}  // namespace kenning
