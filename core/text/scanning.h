#pragma once

#include "text/folding.h"

namespace kenning {

inline bool isDigit(char character) { return character >= '0' && character <= '9'; }
inline bool isSmallLetter(char character) { return character >= 'a' && character <= 'z'; }
inline bool isCapitalLetter(char character) { return character >= 'A' && character <= 'Z'; }

inline bool isOneOf(char character, std::string_view set) { return set.contains(character); }

/// What a scanner asks of folded text. Any place outside the text is a space, the one before its start too.
class Scanning {
 protected:
  explicit Scanning(const FoldedText& text) : text_(text) {}

  [[nodiscard]] CharClass kindAt(size_t at) const {
    return at < text_.text.size() ? text_.origins[at].kind : CharClass::Space;
  }
  [[nodiscard]] char charAt(size_t at) const { return at < text_.text.size() ? text_.text[at] : ' '; }
  [[nodiscard]] bool isLetter(size_t at) const { return kindAt(at) == CharClass::Letter; }
  [[nodiscard]] bool isDigit(size_t at) const { return kindAt(at) == CharClass::Digit; }
  [[nodiscard]] bool isAlphanumeric(size_t at) const { return isLetter(at) || isDigit(at); }
  [[nodiscard]] std::string_view slice(size_t begin, size_t end) const {
    return std::string_view(text_.text).substr(begin, end - begin);
  }

  [[nodiscard]] bool isCapital(size_t at) const { return isLetter(at) && text_.origins[at].capital; }
  [[nodiscard]] bool isSmall(size_t at) const {
    return isSmallLetter(charAt(at)) && !text_.origins[at].capital;
  }

  /// True at the "P" of "resetPassword" and of "XMLParser".
  [[nodiscard]] bool startsWordByCase(size_t at) const {
    return isCapital(at) && !isContinuationByte(charAt(at)) &&
           (isSmall(at - 1) || (isSmall(at + 1) && isSmall(at + 2)));
  }

  /// Of the marks that make the letters from `begin` to `end` a name such as "c++" or "c#".
  [[nodiscard]] size_t lengthOfLanguageSuffix(size_t begin, size_t end) const {
    if (charAt(end) == '+' && charAt(end + 1) == '+' && !isAlphanumeric(end + 2)) return 2;
    return end - begin == 1 && charAt(end) == '#' && !isAlphanumeric(end + 1) ? 1 : 0;
  }

  [[nodiscard]] size_t endOfRun(size_t at) const {
    while (isAlphanumeric(at)) ++at;
    return at;
  }

  const FoldedText& text_;
};

}  // namespace kenning
