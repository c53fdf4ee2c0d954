// A model in floating point, before it is cut to a size.
#pragma once

#include "engine.h"
#include "stages/lexis.h"
#include "train/encoder_weights.h"
#include "train/tensor_weights.h"

namespace kenning {

struct EncoderDraft {
  std::vector<std::string> keys;  ///< Most useful first.
  Matrix keyVectors;
  Vector keyWeights;
  Vector keyScales;
  EncoderWeights weights;
};

struct Draft {
  Lexis lexis;  ///< Its first phrases are those with vectors, the most useful first.
  Matrix wordVectors;
  Matrix phraseVectors;
  Vector scales;  ///< Kept from a stored model, so that rounding it again changes little.
  std::array<std::optional<TensorWeights>, kPhraseTypeCount> tensors;
  std::optional<EncoderDraft> encoder;
  bool hasParser = true;
  std::string name, credits, recipe;

  [[nodiscard]] size_t learnedPhrases() const { return static_cast<size_t>(phraseVectors.cols()); }

  /// All but the sparse spaces.
  static Draft fromModel(const Engine& model);

  /// Keeps the words at these positions, in this order, and the phrases made of them.
  void selectWords(std::span<const uint32_t> kept);

  /// For a draft with an encoder.
  [[nodiscard]] RowTable encoderRows() const;

  /// Leaves out all that only the parser could use.
  void dropPhrases();

  /// Gives vectors to the phrases that the sum gets most wrong, and puts them first. `vectors` has a
  /// column for each of the lexis's phrases.
  void learnPhrases(const MatrixView& vectors);
};

/// Gives a draft whose words were chosen afresh those of its base's phrases that it has the words for.
void inheritPhrases(Draft& draft, Draft base);

}  // namespace kenning
