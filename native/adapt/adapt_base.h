// `kenning build --base`. The base's layers stay as they are, and so do the rows of
// all words but those that the input uses often, so a text without such a word keeps its vector.
#pragma once

#include "adapt/trials.h"
#include "distil/teachers.h"
#include "stages/pack.h"
#include "stages/recipe.h"

namespace kenning {

struct AdaptInputs {
  const Engine& base;
  const Container& analyzerFile;
  const Analyzer& analyzer;
  const Lexis& lexis;                  ///< The base's words, and the corpus's that may enter.
  std::span<const std::string> texts;  ///< The corpus's sentences, or a sample of them.
  const Teachers* teachers;
  const Examples* examples;
  std::span<const std::string> keep;
  const Recipe& recipe;
};

/// A draft that is stored as its base is, but for the rows that were added or trained.
struct Adapted {
  explicit Adapted(const Engine& base);

  /// Moves these words, which may be past the last tier, to the end of the tier of 4 bits, unless they have
  /// as many.
  void promote(const std::vector<bool>& words);

  [[nodiscard]] std::unique_ptr<Engine> model(const Container& analyzerFile) const {
    return std::make_unique<Engine>(writeModel(draft, layout, analyzerFile));
  }

  Draft draft;
  Layout layout;
};

/// A model ships no text, so short runs of its words, each drawn as often as it is used, stand for general
/// English.
std::vector<std::string> generalTexts(const Engine& base, size_t count, Random random);

/// Appends what each step did to `outcomes`.
Adapted adaptBase(const AdaptInputs& inputs, std::vector<Outcome>& outcomes);

}  // namespace kenning
