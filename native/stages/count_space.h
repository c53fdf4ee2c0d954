// From the encoded corpus to a stored APT or window space.
#pragma once

#include "stages/lexis.h"
#include "stages/recipe.h"
#include "stages/work_folder.h"
#include "train/sparse_matrix.h"

namespace kenning {

class WordNetNeighbors;

enum class CountKind : uint8_t { Typed, Window };

/// Counts co-occurrences among the first `settings.words` words, out of core, and keeps the rows that pass
/// the thresholds.
BlockFile countCooccurrences(const BlockFile& encoded, const Lexis& lexis, CountKind kind,
                             const CountRecipe& settings, uint64_t memory, WorkFolder& work);

/// Calls `visit` with each word's raw counts, in order.
void forEachCountRow(const BlockFile& counts,
                     const std::function<void(uint32_t word, const SparseVector&)>& visit);

/// Shifted PPMI. With `pruned`, keeps the recipe's number of features, more for a common word and fewer for a
/// rare one. Otherwise keeps all that `memory` allows.
SparseRows weighCounts(const BlockFile& counts, size_t words, const CountRecipe& settings, bool pruned,
                       uint64_t memory);

/// The nearest `limitOf(word)` of each word, on all threads.
NeighborLists sparseNeighbors(const NumberedRows& rows, const std::function<size_t(uint32_t)>& limitOf);

/// Writes what `SparseSpace` reads. `wantsNeighbors` says, for each word of the vocabulary, whether to list
/// its nearest.
void writeCountSpace(const BlockFile& counts, const std::vector<bool>& wantsNeighbors,
                     const CountRecipe& settings, const WordNetNeighbors* wordNet, uint64_t memory,
                     ContainerWriter& out);

}  // namespace kenning
