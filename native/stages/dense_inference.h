#pragma once

#include "stages/merge_spaces.h"
#include "stages/wordnet_neighbors.h"
#include "train/sparse_matrix.h"

namespace kenning {

/// Each word's nearest among the common ones, best first.
NeighborLists denseNeighbors(const MatrixView& words, size_t limit);

/// Enriches the words by distributional inference, moves each phrase as its words moved, and projects the
/// space to the model's dimensions. `wordNet` may be null, and `fromApt` is used if the recipe asks for it.
void inferDense(Space& space, const Lexis& lexis, const Vocabulary& vocabulary,
                const WordNetNeighbors* wordNet, const NeighborLists& fromApt,
                const InferenceRecipe& settings, const SpaceRecipe& shape);

}  // namespace kenning
