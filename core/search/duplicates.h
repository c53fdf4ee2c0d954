#pragma once

#include "search/vector_store.h"

namespace kenning {

/// Ids joined by scores of at least `minScore`, in ascending groups of two or more, the largest group first.
/// A pair just at that score is missed about once in 500, and a closer pair far more rarely.
/// Throws at once if unrelated rows would need more than `maxComparisons`, and otherwise on reaching them.
std::vector<std::vector<uint32_t>> findDuplicates(const VectorStore& store, float minScore,
                                                  double maxComparisons = 1e11);

}  // namespace kenning
