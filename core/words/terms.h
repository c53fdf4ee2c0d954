// Text as people type it: joined words, units, signs, codes, emoji and typos. No parser is needed.
#pragma once

#include <string>
#include <vector>

#include "text/analyzer.h"
#include "words/speller.h"

namespace kenning {

/// A word, a number or a symbol. Punctuation is not a term.
struct Term {
  enum class Kind : uint8_t { Word, Number, Symbol };

  std::string form;    ///< Folded and corrected. A number has no commas, and a digit before its point.
  uint32_t begin = 0;  ///< Byte range in the source text.
  uint32_t end = 0;
  uint32_t word = kNone;  ///< In the vocabulary.
  Kind kind = Kind::Word;
  bool afterPunctuation = false;
  bool standsOut =
      false;  ///< In capitals while its text is not, as in "IT manager", or a letter used as a name.
  bool isPartOfCode = false;  ///< Of a run such as "ab12cd", whose letters are never corrected.
  uint64_t code = 0;          ///< For the last part, a hash of the whole run.

  /// As it was written.
  [[nodiscard]] std::string_view sourceIn(std::string_view text) const {
    return end > begin ? text.substr(begin, end - begin) : form;
  }
};

using Terms = std::vector<Term>;

inline bool hasUnknownWord(const Terms& terms) { return std::ranges::count(terms, kNone, &Term::word) > 0; }

class TermReader {
 public:
  struct Workspace {
    FoldedText folded;
    Terms typed;
  };

  /// The arguments must outlive the reader.
  TermReader(const Analyzer& analyzer, const Vocabulary& vocabulary, const Speller& speller)
      : analyzer_(&analyzer), vocabulary_(&vocabulary), speller_(&speller) {}

  /// Whether two words such as "sign up" become one term, where the vocabulary says that they may.
  enum class Joining : bool { No, Yes };

  /// Time is linear in the text.
  void read(std::string_view text, Joining joining, Workspace& workspace, Terms& terms) const;

 private:
  class Scanner;

  /// Appends a term that is not plainly a word of the vocabulary: corrected, as several words, or as it is.
  void appendResolved(Term term, Terms& terms) const;

  const Analyzer* analyzer_;
  const Vocabulary* vocabulary_;
  const Speller* speller_;
};

/// Refuses a text of more than `kMaxTextBytes`.
void requireWithinLimit(std::string_view text);

}  // namespace kenning
