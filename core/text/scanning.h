#pragma once

#include "text/folding.h"

namespace kenning {

inline bool isOneOf(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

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

  [[nodiscard]] size_t endOfRun(size_t at) const {
    while (isAlphanumeric(at)) ++at;
    return at;
  }

  const FoldedText& text_;
};

}  // namespace kenning
