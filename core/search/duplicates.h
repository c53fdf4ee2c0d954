#pragma once

#include "search/vector_store.h"

namespace kenning {

/// Ids joined by scores of at least `minScore`, in ascending groups of two or more, the largest group first.
/// A pair just at that score is missed about once in 500, and a closer pair far more rarely.
std::vector<std::vector<uint32_t>> findDuplicates(const VectorStore& store, float minScore);

}  // namespace kenning
