// What must agree before one text can stand for another, however near their vectors are.
#pragma once

#include "engine.h"

namespace kenning {

/// A text's terms, each with the part that it plays.
struct Details {
  enum class Role : uint8_t {
    Small,     ///< Such as "the": it may come and go.
    Negation,  ///< "not", "unable"
    Word,
    Choice,  ///< One of a set that exclude one another: "red", "Monday", "on".
    Name,
    Code,  ///< A number, a single letter, or an unknown word.
  };

  struct Part {
    std::string key;  ///< The lemma, or a number in digits.
    std::string form;
    uint32_t word;
    Role role;
    bool afterPunctuation;
    bool isInIdentifier;  ///< Written against another part, as in "H400i" or "mod_forum".
    bool mayBeShortened;  ///< It looks like an abbreviation.
    uint8_t set;          ///< Of a choice.
    Range source;
  };

  /// Texts with different keys disagree on their numbers or on being negated.
  [[nodiscard]] uint64_t key() const;
  [[nodiscard]] bool mayBeShortened() const { return std::ranges::any_of(parts, &Part::mayBeShortened); }

  /// A sentence may be reworded, while each word of a label says what the thing is.
  [[nodiscard]] bool isSentence() const;

  std::string_view text;
  std::vector<Part> parts;
};

/// The text must outlive the details.
void readDetails(std::string_view text, const Engine& engine, Scratch& scratch, Details& out);

/// A letter without the lines that greet and sign off, which are no part of what it says.
std::string_view messageOf(std::string_view text);

/// The text with each number or code replaced by 0.
std::string withoutCodes(std::string_view text);

}  // namespace kenning
