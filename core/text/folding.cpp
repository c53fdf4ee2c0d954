#include "text/folding.h"

#include <algorithm>
#include <bit>

namespace kenning {
namespace {

constexpr char32_t kFirstHangulSyllable = 0xAC00;
constexpr char32_t kHangulSyllables = 11172;

/// Takes one character off the front of `text`. An invalid byte gives a space.
char32_t takeCharacter(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() < length - 1) return ' ';
  char32_t character = lead & (0x7FU >> length);
  for (size_t i = 0; i + 1 < length; ++i) {
    if (!isContinuationByte(text[i])) return ' ';
    character = character << 6U | (static_cast<uint8_t>(text[i]) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> kShortestAt = {0x80, 0x800, 0x10000};
  if (character < kShortestAt[length - 2] || character > 0x10FFFF || (character >> 11U) == 0x1B) return ' ';
  text.remove_prefix(length - 1);
  return character;
}

/// Hangul decomposes by arithmetic (Unicode 3.12), which keeps 11,172 entries out of the table.
std::string decomposeHangul(char32_t syllable) {
  const char32_t index = syllable - kFirstHangulSyllable;
  std::string jamo;
  const auto add = [&jamo](char32_t letter) {
    jamo += {'\xE1', static_cast<char>(0x80U | (letter >> 6U & 0x3FU)),
             static_cast<char>(0x80U | (letter & 0x3FU))};
  };
  add(0x1100 + index / 588);
  add(0x1161 + index % 588 / 28);
  if (index % 28 != 0) add(0x11A7 + index % 28);
  return jamo;
}

}  // namespace

Folding::Folding(const Container& file) {
  SectionReader section = file.open(kSection);
  classStarts_ = section.array<uint32_t>();
  replaced_ = section.array<uint32_t>();
  replacements_ = section.strings();
  const auto validClass = [](uint32_t start) {
    return start % (1U << kClassBits) <= static_cast<uint32_t>(CharClass::Symbol);
  };
  section.require(!classStarts_.empty() && classStarts_[0] >> kClassBits == 0 &&
                      std::ranges::is_sorted(classStarts_) && std::ranges::all_of(classStarts_, validClass),
                  "the character classes are not valid");
  section.require(
      replaced_.size() == replacements_.size() && std::ranges::is_sorted(replaced_) &&
          std::ranges::all_of(replacements_, [](auto text) { return text.size() <= kMaxReplacementBytes; }),
      "the replacements are not valid");
  for (size_t code = 0; code < ascii_.size(); ++code) {
    const char character = static_cast<char>(code);
    FoldedText folded;
    append(static_cast<char32_t>(code), {&character, 1}, 0, folded);
    section.require(folded.text.size() == 1, "an ASCII character does not fold to one byte");
    ascii_[code] = {folded.text[0], folded.origins[0].kind, folded.origins[0].capital};
  }
}

CharClass Folding::classOf(char32_t character) const {
  const uint32_t last = (character + 1) << kClassBits;
  return static_cast<CharClass>(*(std::ranges::lower_bound(classStarts_, last) - 1) % (1U << kClassBits));
}

void Folding::append(char32_t character, std::string_view encoded, uint32_t offset, FoldedText& out) const {
  std::string jamo;
  bool capital = false;
  const auto found = std::ranges::lower_bound(replaced_, character << 1U);
  if (found != replaced_.end() && *found >> 1U == character) {
    encoded = replacements_[static_cast<size_t>(found - replaced_.begin())];
    capital = (*found & 1U) != 0;
  } else if (character - kFirstHangulSyllable < kHangulSyllables) {
    encoded = jamo = decomposeHangul(character);
  }
  out.text += encoded;
  while (!encoded.empty()) {
    const CharClass kind = classOf(takeCharacter(encoded));
    out.origins.resize(out.text.size() - encoded.size(), {offset, kind, capital});
  }
}

void Folding::appendAscii(std::string_view run, uint32_t offset, FoldedText& out) const {
  const size_t start = out.text.size();
  out.text.append(run);
  out.origins.resize(start + run.size());
  char* folded = &out.text[start];
  FoldedText::Origin* origin = &out.origins[start];
  for (const char character : run) {
    const AsciiEntry entry = ascii_[static_cast<uint8_t>(character)];
    *folded++ = entry.folded;
    *origin++ = {offset++, entry.kind, entry.capital};
  }
}

void Folding::fold(std::string_view source, FoldedText& out) const {
  out.text.clear();
  out.origins.clear();
  for (std::string_view rest = source; !rest.empty();) {
    const auto offset = static_cast<uint32_t>(source.size() - rest.size());
    const auto run = std::ranges::find_if(rest, [](char byte) { return static_cast<uint8_t>(byte) >= 0x80; });
    if (run != rest.begin()) {
      appendAscii({rest.begin(), run}, offset, out);
      rest = {run, rest.end()};
    } else if (const char32_t character = takeCharacter(rest); character == ' ') {
      appendAscii(" ", offset, out);
    } else {
      append(character, source.substr(offset, source.size() - rest.size() - offset), offset, out);
    }
  }
  out.origins.push_back({static_cast<uint32_t>(source.size()), CharClass::Space, false});
}

std::string Folding::fold(std::string_view source) const {
  FoldedText folded;
  fold(source, folded);
  return std::move(folded.text);
}

}  // namespace kenning
