#include "letters/typed_words.h"

#include "text/scanning.h"
#include "words/terms.h"

namespace kenning {
namespace {

constexpr std::string_view kMarksInsideNames = "._-'";

/// Chinese and Japanese have no spaces, so each of their characters is a word. These are their first bytes.
bool startsUnspacedLetter(char byte) {
  return static_cast<uint8_t>(byte) >= 0xE3 && static_cast<uint8_t>(byte) <= 0xE9;
}

class WordCutter : Scanning {
 public:
  WordCutter(const FoldedText& text, std::vector<TypedWord>& out) : Scanning(text), out_(out) {}

  void run() {
    for (size_t at = 0; at < text_.text.size();) {
      if (isAlphanumeric(at)) {
        at = cutName(at);
      } else if (kindAt(at) == CharClass::Symbol && static_cast<uint8_t>(charAt(at)) >= 0x80) {
        at = addPlain(at, endOfCharacter(at));
      } else {
        ++at;
      }
    }
  }

 private:
  [[nodiscard]] size_t endOfCharacter(size_t at) const {
    while (isContinuationByte(charAt(++at))) {
    }
    return at;
  }

  [[nodiscard]] size_t endOfPart(size_t begin) const {
    if (startsUnspacedLetter(charAt(begin))) return endOfCharacter(begin);
    size_t end = begin + 1;
    while (kindAt(end) == kindAt(begin) && !startsUnspacedLetter(charAt(end)) && !startsWordByCase(end))
      ++end;
    return end + (isLetter(begin) ? lengthOfLanguageSuffix(begin, end) : 0);
  }

  size_t addPlain(size_t begin, size_t end) {
    out_.push_back({std::string(slice(begin, end).substr(0, TypedWords::kLongestForm)),
                    text_.origins[begin].offset, text_.origins[end].offset, 0});
    ++plainWords_;
    return end;
  }

  void addJoined(size_t begin, size_t end, size_t parts) {
    if (parts < 2 || parts > UINT8_MAX) return;
    std::string form;
    for (size_t at = begin; at < end && form.size() < TypedWords::kLongestForm; ++at) {
      // "1.5" is not "15".
      if (isAlphanumeric(at) || (isDigit(at - 1) && isDigit(at + 1))) form += charAt(at);
    }
    out_.push_back({std::move(form), text_.origins[begin].offset, text_.origins[end].offset,
                    static_cast<uint8_t>(parts)});
  }

  /// "label.htmlFor" gives its three parts, "htmlfor" and "labelhtmlfor".
  size_t cutName(size_t begin) {
    const size_t wordsBefore = plainWords_;
    for (size_t at = begin;; ++at) {
      const size_t runBegin = at;
      const size_t wordsBeforeRun = plainWords_;
      while (isAlphanumeric(at)) at = addPlain(at, endOfPart(at));
      addJoined(runBegin, at, plainWords_ - wordsBeforeRun);
      if (isOneOf(charAt(at), kMarksInsideNames) && isAlphanumeric(at + 1)) continue;
      if (runBegin > begin) addJoined(begin, at, plainWords_ - wordsBefore);
      return at;
    }
  }

  std::vector<TypedWord>& out_;
  size_t plainWords_ = 0;
};

}  // namespace

void TypedWords::read(std::string_view text, const Folding& folding) {
  requireWithinLimit(text);
  folding.fold(text, folded);
  words.clear();
  WordCutter(folded, words).run();
}

}  // namespace kenning
