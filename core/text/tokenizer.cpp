#include "text/tokenizer.h"

#include <algorithm>

#include "text/scanning.h"

namespace kenning {
namespace {

constexpr size_t kLongestListedWord = 24;

Makeup makeupOf(std::span<const FoldedText::Origin> bytes) {
  std::array<bool, 5> seen{};
  for (const auto& byte : bytes) seen[static_cast<size_t>(byte.kind)] = true;
  const auto has = [&seen](CharClass kind) { return seen[static_cast<size_t>(kind)]; };
  const bool marks = has(CharClass::Punctuation) || has(CharClass::Symbol);
  if (has(CharClass::Letter) && has(CharClass::Digit)) return Makeup::LettersAndDigits;
  if (has(CharClass::Letter)) return marks ? Makeup::LettersAndMarks : Makeup::Letters;
  if (has(CharClass::Digit)) return marks ? Makeup::DigitsAndMarks : Makeup::Digits;
  return has(CharClass::Symbol) ? Makeup::Symbol : Makeup::Punctuation;
}

Capitals capitalsOf(std::span<const FoldedText::Origin> bytes) {
  const auto capitals = std::ranges::count_if(bytes, &FoldedText::Origin::capital);
  if (capitals == 0) return Capitals::None;
  if (capitals == 1 && bytes[0].capital) return Capitals::First;
  return capitals == std::ranges::count(bytes, CharClass::Letter, &FoldedText::Origin::kind)
             ? Capitals::All
             : Capitals::Mixed;
}

void describe(const FoldedText& text, size_t begin, size_t end, Token& token) {
  const auto bytes = std::span(text.origins).subspan(begin, end - begin);
  token.form.assign(text.text, begin, end - begin);
  token.begin = text.origins[begin].offset;
  token.end = text.origins[end].offset;
  token.makeup = makeupOf(bytes);
  token.capitals = capitalsOf(bytes);
  if (token.makeup == Makeup::DigitsAndMarks) std::erase(token.form, ',');
}

bool isTerminal(const Token& token) { return token.form.find_first_not_of(".!?") == std::string::npos; }

}  // namespace

class Tokenizer::Scanner : Scanning {
 public:
  Scanner(const Tokenizer& rules, const FoldedText& text, const ClosedWordTest& isClosedWord, Tokens& out)
      : Scanning(text), rules_(rules), isClosedWord_(isClosedWord), out_(out) {}

  void run() {
    for (size_t at = 0; at < text_.text.size();) {
      if (kindAt(at) == CharClass::Space || (charAt(at) == '_' && separatesWords(at))) {
        startsSentence_ = startsSentence_ || afterTerminal_;
        ++at;
      } else if (isAlphanumeric(at)) {
        at = scanWord(at);
      } else {
        at = scanMarks(at);
      }
    }
  }

 private:
  [[nodiscard]] bool separatesWords(size_t at) const {
    return isAlphanumeric(at - 1) || isAlphanumeric(at + 1);
  }

  Token& emit(size_t begin, size_t end) {
    Token& token = out_.emplace_back();
    describe(text_, begin, end, token);
    token.startsSentence = std::exchange(startsSentence_, false);
    const bool closesSentence = afterTerminal_ && !token.startsSentence && isOneOf(token.form[0], "\"')]");
    afterTerminal_ =
        !token.isWord() && (closesSentence || (isTerminal(token) && !token.form.starts_with("..")));
    return token;
  }

  /// Whether the mark at `at` joins the word from `begin` to the run of letters or digits that ends at
  /// `next`.
  [[nodiscard]] bool joins(size_t begin, size_t at, size_t next) const {
    const bool digits = isDigit(at - 1) && isDigit(at + 1);
    const size_t before = at - begin;
    const size_t after = next - at - 1;
    switch (charAt(at)) {
      case '.':
        return digits || after <= 3 || before == 1;
      case ',':
        return digits && isDigit(at + 2) && isDigit(at + 3) && !isDigit(at + 4);
      case ':':
      case '/':
        return digits;
      case '&':
        return before <= 2 && after <= 2;
      case '\'':
        return isLetter(at + 1);
      case '-':
        return before <= kLongestListedWord && isLetter(at + 1) &&
               rules_.prefixes_.contains(slice(begin, at));
      default:
        return false;
    }
  }

  /// The end of the web or e-mail address that starts at `begin`, or `begin` if there is none.
  size_t endOfAddress(size_t begin, size_t firstRunEnd) {
    if (!isOneOf(charAt(firstRunEnd), ":.@_-+") || begin < searchedForAddress_) return begin;
    size_t end = firstRunEnd;
    if (slice(end, end + 3) == "://" || slice(begin, end + 1) == "www.") {
      while (kindAt(end) != CharClass::Space && !isOneOf(charAt(end), "<>\"")) ++end;
    } else {
      while (isAlphanumeric(end) || isOneOf(charAt(end), "._-+")) ++end;
      searchedForAddress_ = end;
      if (charAt(end) != '@' || !isAlphanumeric(end + 1)) return begin;
      ++end;
      while (isAlphanumeric(end) || isOneOf(charAt(end), ".-")) ++end;
    }
    while (!isAlphanumeric(end - 1) && charAt(end - 1) != '/') --end;
    return end;
  }

  [[nodiscard]] bool takesFullStop(size_t begin, size_t end) const {
    if (charAt(end) != '.' || !isLetter(end - 1) || end - begin > kLongestListedWord) return false;
    const bool initial = end - begin == 1 && end + 1 < text_.text.size() && charAt(end + 1) != '.';
    const bool dotted = end - begin >= 3 && charAt(end - 2) == '.';
    return initial || dotted || rules_.abbreviations_.contains(slice(begin, end + 1));
  }

  /// Emits "wi-fi" as "wifi". Returns the end of what it took, or `begin`.
  size_t scanClosedWord(size_t begin, size_t hyphen) {
    if (!isClosedWord_ || charAt(hyphen) != '-' || !isLetter(hyphen - 1) || !isLetter(hyphen + 1))
      return begin;
    const size_t end = endOfRun(hyphen + 1);
    if (end - begin > kLongestListedWord || charAt(end) == '-') return begin;
    std::string closed = std::string(slice(begin, hyphen)).append(slice(hyphen + 1, end));
    if (!isClosedWord_(closed)) return begin;
    Token& token = emit(begin, end);
    token.form = std::move(closed);
    token.makeup = Makeup::Letters;
    return end;
  }

  size_t scanWord(size_t begin) {
    size_t end = endOfRun(begin);
    if (kindAt(end) != CharClass::Space) {
      if (const size_t address = endOfAddress(begin, end); address > begin) {
        emit(begin, address);
        return address;
      }
      if (const size_t closed = scanClosedWord(begin, end); closed > begin) return closed;
      while (kindAt(end) != CharClass::Space && isAlphanumeric(end + 1) &&
             joins(begin, end, endOfRun(end + 1))) {
        end = endOfRun(end + 1);
      }
      if (takesFullStop(begin, end)) {
        ++end;
      } else if (end - begin == 1 && isLetter(begin) && (charAt(end) == '#' || slice(end, end + 2) == "++")) {
        end += charAt(end) == '#' ? 1 : 2;
      }
    }
    const size_t cut = cutIn(slice(begin, end), begin);
    emit(begin, begin + cut);
    if (begin + cut < end) emit(begin + cut, end).continuesWord = !isDigit(begin);
    return end;
  }

  /// Where a contraction or a measure such as "5kg" parts. The word's length if it stays whole.
  [[nodiscard]] size_t cutIn(std::string_view word, size_t begin) const {
    size_t cut = rules_.cutOfContraction(word);
    if (cut < word.size() || !isDigit(begin)) return cut;
    for (cut = 1; cut < word.size() && !isLetter(begin + cut);) ++cut;
    return rules_.units_.contains(word.substr(cut)) ? cut : word.size();
  }

  [[nodiscard]] size_t endOfEmoticon(size_t begin) const {
    const size_t mouth = begin + (charAt(begin + 1) == '-' ? 2 : 1);
    const bool found =
        isOneOf(charAt(begin), ":;") && isOneOf(charAt(mouth), "()") && !isAlphanumeric(mouth + 1);
    return found ? mouth + 1 : begin;
  }

  size_t scanMarks(size_t begin) {
    size_t end = endOfEmoticon(begin);
    if (end == begin) {
      const char first = charAt(end++);
      while (isContinuationByte(charAt(end))) ++end;
      if (isOneOf(first, ".!?")) {
        while (isOneOf(charAt(end), ".!?")) ++end;
      } else if (isOneOf(first, "-*=_+<>~#$")) {
        while (charAt(end) == first) ++end;
      }
    }
    emit(begin, end);
    return end;
  }

  const Tokenizer& rules_;
  const ClosedWordTest& isClosedWord_;
  Tokens& out_;
  size_t searchedForAddress_ = 0;  // Text before here holds no "@" ahead, which keeps the search linear.
  bool startsSentence_ = true;
  bool afterTerminal_ = false;
};

Tokenizer::Tokenizer(const Container& file) {
  SectionReader section = file.open(kSection);
  abbreviations_ = StringTable(section);
  prefixes_ = StringTable(section);
  units_ = StringTable(section);
  clitics_ = section.strings();
  contractions_ = StringTable(section);
  contractionCuts_ = section.array<uint8_t>(contractions_.size());
  for (uint32_t i = 0; i < contractions_.size(); ++i) {
    section.require(contractionCuts_[i] > 0 && contractionCuts_[i] < contractions_[i].size(),
                    "a contraction is cut outside itself");
  }
}

void Tokenizer::tokenize(const FoldedText& text, const ClosedWordTest& isClosedWord, Tokens& out) const {
  out.clear();
  Scanner(*this, text, isClosedWord, out).run();
}

size_t Tokenizer::cutOfContraction(std::string_view word) const {
  if (word.contains('\'')) {
    for (const std::string_view clitic : clitics_) {
      if (word.size() > clitic.size() && word.ends_with(clitic)) return word.size() - clitic.size();
    }
  }
  const uint32_t contraction = contractions_.find(word);
  return contraction == kNone ? word.size() : contractionCuts_[contraction];
}

Token wholeToken(const FoldedText& word) {
  Token token;
  describe(word, 0, word.text.size(), token);
  return token;
}

}  // namespace kenning
