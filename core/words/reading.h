// A query as a tree of the model's words.
#pragma once

#include <optional>
#include <vector>

#include "text/analyzer.h"
#include "words/speller.h"
#include "words/vocabulary.h"

namespace kenning {

struct Reading {
  Tokens tokens;
  std::vector<uint32_t> words;                    ///< For each token: its word, or `kNone` if it has none.
  std::vector<uint32_t> firstChild, nextSibling;  ///< Nearest to the head first. Roots are siblings too.
  uint32_t firstRoot = kNone;
  Analyzer::Workspace workspace;

  [[nodiscard]] std::optional<PhraseType> typeAt(uint32_t dependent) const {
    const Token& token = tokens[dependent];
    if (token.head == kNone || !token.isWord() || !tokens[token.head].isWord()) return std::nullopt;
    return phraseTypeOf(token.relation, tokens[token.head].tag, token.tag);
  }
};

/// Folds each sentence from its leaves up, without recursion. `open(token, depth)` starts a node at that
/// depth, and `close(token, depth)` is called when all its dependents have been closed, at `depth + 1`. Roots
/// have depth 1, and no depth is above twice `TreeDecoder::kMaxLength`.
template <class Open, class Close>
void foldTrees(const Reading& reading, const Open& open, const Close& close) {
  size_t depth = 1;
  for (uint32_t token = reading.firstRoot; token != kNone;) {
    open(token, depth);
    if (reading.firstChild[token] != kNone) {
      token = reading.firstChild[token];
      ++depth;
      continue;
    }
    close(token, depth);
    while (reading.nextSibling[token] == kNone && depth > 1)
      close(token = reading.tokens[token].head, --depth);
    token = reading.nextSibling[token];
  }
}

class Reader {
 public:
  /// The arguments must outlive the reader.
  Reader(const Analyzer& analyzer, const Vocabulary& vocabulary, const Speller& speller)
      : analyzer_(&analyzer), vocabulary_(&vocabulary), speller_(&speller) {}

  /// Corrects typos, parses, and chooses words by their tags.
  void readTree(std::string_view text, std::optional<PhraseType> type, Reading& reading) const;

 private:
  void readTokens(std::string_view text, Reading& reading) const;

  const Analyzer* analyzer_;
  const Vocabulary* vocabulary_;
  const Speller* speller_;
};

}  // namespace kenning
