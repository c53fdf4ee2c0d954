#pragma once

#include "stages/recipe.h"

namespace kenning {

struct MemoryNeeds {
  uint64_t valuesOfItem;  ///< In the vectors of a word or a phrase, before they are merged.
  size_t baseWords;
  size_t taughtTexts;
  bool hasWordNet;
};

/// How a build shares out its memory.
struct MemoryPlan {
  /// Refuses settings that cannot fit.
  MemoryPlan(uint64_t memory, const MemoryNeeds& needs, const Recipe& recipe);

  uint64_t forTables;
  size_t maxWords;
  size_t maxPhrases;
};

}  // namespace kenning
