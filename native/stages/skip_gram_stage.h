#pragma once

#include "stages/work_folder.h"
#include "train/skip_gram.h"

namespace kenning {

struct SkipGramRun {
  SkipGramSettings settings;
  uint32_t epochs;
  uint64_t seed;
  std::optional<Path> checkpoint;  ///< Written after an epoch, and read if it is there.
};

/// A column for each of `counts`: the words and then `phrases` phrases. On one thread, a run that was
/// interrupted ends with the same bytes as one that was not. Throws if training diverges.
Matrix trainSkipGram(const BlockFile& encoded, std::span<const uint64_t> counts, size_t phrases,
                     const SkipGramRun& run);

}  // namespace kenning
