// Unicode normalisation from a table that the model carries.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/container.h"

namespace kenning {

enum class CharClass : uint8_t { Space, Letter, Digit, Punctuation, Symbol };

constexpr bool isContinuationByte(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) == 0x80U; }

/// Folded text, and for each of its bytes where it came from.
struct FoldedText {
  struct Origin {
    uint32_t offset;  ///< Of the source character.
    CharClass kind;
    bool capital;
  };

  std::string text;
  std::vector<Origin> origins;  ///< One longer than `text`; the last is a space at the source's end.
};

class Folding {
 public:
  static constexpr std::string_view kSection = "FOLD";
  static constexpr uint32_t kClassBits = 3;
  static constexpr size_t kMaxReplacementBytes = 64;

  explicit Folding(const Container& file);

  /// Bytes that are not UTF-8 count as spaces.
  void fold(std::string_view source, FoldedText& out) const;
  [[nodiscard]] std::string fold(std::string_view source) const;

 private:
  struct AsciiEntry {
    char folded;
    CharClass kind;
    bool capital;
  };

  [[nodiscard]] CharClass classOf(char32_t character) const;
  void append(char32_t character, std::string_view encoded, uint32_t offset, FoldedText& out) const;
  void appendAscii(std::string_view run, uint32_t offset, FoldedText& out) const;

  std::span<const uint32_t> classStarts_;  // First character << kClassBits | class, ascending.
  std::span<const uint32_t> replaced_;     // Character << 1 | is a capital, ascending.
  std::vector<std::string_view> replacements_;
  std::array<AsciiEntry, 128> ascii_{};
};

}  // namespace kenning
