#pragma once

#include <span>

#include "corpus/conllu.h"

namespace kenning {

struct Accuracy {
  size_t right = 0;
  size_t total = 0;

  void add(bool isRight) {
    right += isRight ? 1 : 0;
    ++total;
  }
  [[nodiscard]] double percent() const {
    return total == 0 ? 0 : 100.0 * static_cast<double>(right) / static_cast<double>(total);
  }
};

struct AnalyzerScores {
  /// With the treebank's own tokens, punctuation included, as CoNLL 2018 scores them: lemmas match with their
  /// capitals, and relations without their subtypes.
  Accuracy tags, lemmas, heads, labelledHeads;

  /// The treebank's tokens that the tokenizer finds in each sentence's text, and its own that are in the
  /// treebank.
  Accuracy tokenRecall, tokenPrecision;

  /// Two-word phrases cut from the sentences and shown alone, without capitals.
  std::array<Accuracy, kPhraseTypeCount> phrases;

  double tokensPerSecond = 0;  ///< From raw text, on one thread.
};

AnalyzerScores scoreAnalyzer(const Analyzer& analyzer, std::span<const ConlluSentence> treebank);

/// The type that the analyzer gives two words shown alone, as a query is.
std::optional<PhraseType> typeOfPhrase(Tokens& phrase, const Analyzer& analyzer,
                                       Analyzer::Workspace& workspace);

}  // namespace kenning
