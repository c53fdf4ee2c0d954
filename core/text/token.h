#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/string_table.h"
#include "text/grammar.h"

namespace kenning {

enum class Capitals : uint8_t { Ignored, None, First, All, Mixed };
enum class Makeup : uint8_t {
  Letters,
  Digits,
  LettersAndDigits,
  LettersAndMarks,
  DigitsAndMarks,
  Punctuation,
  Symbol
};

struct Token {
  std::string form;  ///< Folded, and corrected if `corrected`.
  std::string lemma;
  uint32_t begin = 0;  ///< Byte range in the source text.
  uint32_t end = 0;
  uint32_t head = kNone;  ///< Position among the text's tokens.
  Tag tag = Tag::X;
  Relation relation = Relation::Dep;
  uint8_t fineTag = 0;  ///< The treebank's own tag and relation, as the analyzer numbers them.
  uint8_t label = 0;
  Capitals capitals = Capitals::None;
  Makeup makeup = Makeup::Letters;
  bool startsSentence = false;
  bool continuesWord = false;  ///< A later part of a contraction, such as "n't".
  bool corrected = false;

  /// As it was written. One of several tokens from one character, such as an ellipsis, gives its form.
  [[nodiscard]] std::string_view sourceIn(std::string_view text) const {
    return end > begin ? text.substr(begin, end - begin) : form;
  }

  /// Decided by the characters alone, so that a wrong tag never drops a word.
  [[nodiscard]] bool isWord() const { return makeup != Makeup::Punctuation; }
};

using Tokens = std::vector<Token>;

/// Queries are read without their capitals, so that letter case never changes a score.
inline void ignoreCapitals(Tokens& tokens) {
  for (Token& token : tokens) token.capitals = Capitals::Ignored;
}

}  // namespace kenning
