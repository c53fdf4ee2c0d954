// One dense space from the corpus's vectors and any from outside.
#pragma once

#include "stages/lexis.h"
#include "stages/recipe.h"

namespace kenning {

struct Space {
  /// Of length 1: a column for each word and then each phrase. A word that no source has is zeros.
  Matrix vectors;
  Index words = 0;

  [[nodiscard]] auto wordVectors() const { return vectors.leftCols(words); }
  [[nodiscard]] auto phraseVectors() const { return vectors.rightCols(vectors.cols() - words); }

  /// Takes the words' mean from the words, and each type's from its phrases.
  void center(const Lexis& lexis);

  /// Onto the common words' main axes, strongest first. `whitening` 1 would give each axis equal weight.
  void project(Index dimensions, float whitening);
};

/// Joins the sources side by side and keeps the main axes. `fromCorpus` may be empty.
Space mergeSpaces(Matrix fromCorpus, const std::vector<Path>& vectorFiles, const Lexis& lexis,
                  const Folding& folding, const SpaceRecipe& recipe, uint32_t trainedDimensions);

}  // namespace kenning
