#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "format/string_table.h"
#include "text/folding.h"
#include "text/token.h"

namespace kenning {

/// Cuts folded text into tokens and sentences, with word lists learned from a treebank. Time is linear.
class Tokenizer {
 public:
  static constexpr std::string_view kSection = "TOKENS";

  /// Tells whether a hyphenated word is also written closed, as "wi-fi" is "wifi".
  using ClosedWordTest = std::function<bool(std::string_view)>;

  explicit Tokenizer(const Container& file);

  /// Sets each token's form, range, capitals, makeup and sentence start. Case never moves a boundary.
  void tokenize(const FoldedText& text, const ClosedWordTest& isClosedWord, Tokens& out) const;

  /// Where a contraction such as "don't" or "cannot" parts. The word's length if it is not one.
  [[nodiscard]] size_t cutOfContraction(std::string_view word) const;

 private:
  class Scanner;

  StringTable abbreviations_;              // With their full stop: "mr."
  StringTable prefixes_;                   // Which keep their hyphen: "anti"
  StringTable units_;                      // Which part from a number: "kg"
  std::vector<std::string_view> clitics_;  // "n't", "'s"
  StringTable contractions_;               // "cannot", "dont"
  std::span<const uint8_t> contractionCuts_;
};

/// A token for a word that was cut elsewhere, such as in a treebank.
Token wholeToken(const FoldedText& word);

}  // namespace kenning
