// A model in floating point, before it is cut to a size.
#pragma once

#include "build/lexis.h"
#include "engine.h"
#include "train/tensor_weights.h"

namespace kenning {

struct Draft {
  Lexis lexis;  ///< Its first phrases are those with vectors, the most useful first.
  Matrix wordVectors;
  Matrix phraseVectors;
  std::vector<float> trusts;
  Vector scales;  ///< Kept from a stored model, so that rounding it again changes little.
  std::array<std::optional<TensorWeights>, kPhraseTypeCount> tensors;
  Blend blend;
  std::string name, credits, recipe;

  /// All but the sparse spaces.
  static Draft fromModel(const Engine& model);

  /// Keeps the words at these positions, in this order, and the phrases made of them.
  void selectWords(std::span<const uint32_t> kept);

  /// Gives vectors to the phrases that composition gets most wrong, and puts them first. `vectors` has a
  /// column for each of the lexis's phrases.
  void learnPhrases(const MatrixView& vectors);
};

}  // namespace kenning
