// An encoder from a corpus alone: as in Zhao et al., it learns to give each phrase the vector that the phrase
// earned from its own contexts. The words' vectors stay as they are.
#pragma once

#include "adapt/trials.h"
#include "stages/pack.h"
#include "stages/recipe.h"

namespace kenning {

struct CorpusPhrases {
  std::vector<std::string> texts;
  Matrix vectors;
  std::vector<std::string> sentences;  ///< These are trained to stay near the sum of their words.
};

/// Cuts the draft to its size, and gives it an encoder if that beats the sum on held-back phrases. Empty,
/// with the draft as it was, if it does not or the corpus is too small to try.
std::optional<Layout> trainOwnEncoder(Draft& original, const CorpusPhrases& phrases,
                                      const Container& analyzerFile, const PackSettings& settings,
                                      const Recipe& recipe, std::vector<Outcome>& outcomes);

/// With fewer phrases, the layers would only learn those by heart.
inline constexpr size_t kLeastPhrasesForEncoder = 5000;

}  // namespace kenning
