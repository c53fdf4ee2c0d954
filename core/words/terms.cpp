#include "words/terms.h"

#include <ranges>

#include "kenning/kenning.h"
#include "text/scanning.h"

namespace kenning {
namespace {

/// No longer text is looked up as one word.
constexpr size_t kLongestJoined = 24;

/// Unicode classes these as punctuation, but they are read aloud.
constexpr std::string_view kSpokenMarks = "%&";
constexpr std::string_view kMarksInsideWords = ".-'&";
constexpr std::string_view kMarksInsideNumbers = ".:/-";

/// The first three bytes of the skin tones and of the letters that spell flags, with the range of the fourth.
struct EmojiRange {
  std::string_view start;
  uint8_t lowest, highest;

  [[nodiscard]] bool begins(std::string_view text) const {
    return text.size() >= 4 && text.starts_with(start) && static_cast<uint8_t>(text[3]) >= lowest &&
           static_cast<uint8_t>(text[3]) <= highest;
  }
};
constexpr EmojiRange kSkinTones{"\xF0\x9F\x8F", 0xBB, 0xBF};
constexpr EmojiRange kFlagLetters{"\xF0\x9F\x87", 0xA6, 0xBF};

}  // namespace

/// Cuts text into terms, and finds those that the vocabulary has. A stretch such as "node.js" or "mp3" is
/// tried whole before it is cut.
class TermReader::Scanner : Scanning {
 public:
  Scanner(const TermReader& reader, const FoldedText& text, Joining joining, Terms& out)
      : Scanning(text),
        tokenizer_(reader.analyzer_->tokenizer()),
        vocabulary_(*reader.vocabulary_),
        joining_(joining),
        out_(out) {}

  void run() {
    for (size_t at = 0; at < text_.text.size();) {
      if (kindAt(at) == CharClass::Space) {
        ++at;
      } else {
        at = isAlphanumeric(at) ? scanAlphanumeric(at) : scanMark(at);
      }
    }
    markCapitals();
  }

 private:
  [[nodiscard]] bool startsAfresh(size_t at) const {
    return kindAt(at - 1) == CharClass::Space || isOneOf(charAt(at - 1), "([{\"'=:$<>");
  }

  [[nodiscard]] size_t endOf(CharClass kind, size_t at) const {
    while (kindAt(at) == kind) ++at;
    return at;
  }

  /// Makes the last term and `form` one, if they are a word such as "sign up" that is also written closed.
  bool joinToLast(std::string_view form, size_t end) {
    if (joining_ == Joining::No || out_.empty() || afterPunctuation_) return false;
    Term& last = out_.back();
    if (last.form.size() + form.size() > kLongestJoined ||
        vocabulary_.is(last.word, Vocabulary::kFunctionWord))
      return false;
    std::array<char, kLongestJoined> letters;
    const std::string_view closed(
        letters.data(), std::ranges::copy(form, std::ranges::copy(last.form, letters.data()).out).out);
    uint32_t word = vocabulary_.find(closed);
    if (word == kNone && form.size() > 2 && closed.ends_with('s'))
      word = vocabulary_.find(closed.substr(0, closed.size() - 1));
    if (!vocabulary_.is(word, Vocabulary::kAlsoOpen)) return false;
    last = {.form = std::string(closed),
            .begin = last.begin,
            .end = text_.origins[end].offset,
            .word = word,
            .afterPunctuation = last.afterPunctuation};
    return true;
  }

  size_t emit(size_t begin, size_t end, std::string_view form, uint32_t word,
              Term::Kind kind = Term::Kind::Word) {
    if (joinToLast(form, end)) return end;
    Term& term = out_.emplace_back();
    term.form = form;
    term.begin = text_.origins[begin].offset;
    term.end = text_.origins[end].offset;
    term.word = word;
    term.kind = kind;
    term.afterPunctuation = std::exchange(afterPunctuation_, false);
    term.standsOut = isCapital(begin) && isCapital(end - 1);
    hasSmallStart_ = hasSmallStart_ || isSmall(begin);
    return end;
  }

  size_t emitWord(size_t begin, size_t end) {
    return emit(begin, end, slice(begin, end), vocabulary_.findForm(slice(begin, end)));
  }

  /// For letters with marks among them: "u.s." and "anti-war" as they are, and "wi-fi" as "wifi".
  bool emitIfWord(size_t begin, size_t end) {
    const std::string_view whole = slice(begin, end);
    if (whole.size() > kLongestJoined || whole.contains('\'') ||
        !std::ranges::any_of(text_.origins.begin() + begin, text_.origins.begin() + end,
                             [](const auto& origin) { return origin.kind == CharClass::Letter; })) {
      return false;
    }
    std::string closed(whole);
    std::erase_if(closed, [](char mark) { return mark == '-' || mark == '.'; });
    const bool hasDigit = closed.find_first_of("0123456789") != std::string::npos;
    for (const std::string& form : {std::string(whole), std::string(whole) + '.', hasDigit ? "" : closed}) {
      const uint32_t word = vocabulary_.findForm(form);
      if (word == kNone || vocabulary_.isDoubtful(form, word)) continue;
      emit(begin, end, form, word);
      return true;
    }
    return false;
  }

  size_t scanAlphanumeric(size_t at) {
    if (at >= runEnd_) {
      runEnd_ = endOfRun(at);
      runBegin_ = at;
      termsBeforeRun_ = out_.size();
      if (at >= chunkEnd_) {
        for (chunkEnd_ = runEnd_;
             isOneOf(charAt(chunkEnd_), kMarksInsideWords) && isAlphanumeric(chunkEnd_ + 1);)
          chunkEnd_ = endOfRun(chunkEnd_ + 1);
        if (chunkEnd_ > runEnd_ && emitIfWord(at, chunkEnd_)) return chunkEnd_;
      }
      const bool mixed = endOf(kindAt(at), at) < runEnd_;
      const bool decimalFollows = charAt(runEnd_) == '.' && isDigit(runEnd_ + 1);
      if (mixed && !decimalFollows && emitIfWord(at, runEnd_)) return runEnd_;
    }
    const size_t end = isDigit(at) ? scanNumber(at, at) : scanLetters(at);
    if (end == runEnd_) markCode();
    return end;
  }

  void markCode() {
    constexpr size_t kLeastPartsOfCode = 3;
    const std::span parts = std::span(out_).subspan(termsBeforeRun_);
    if (parts.size() < kLeastPartsOfCode || std::ranges::count(parts, Term::Kind::Number, &Term::kind) == 0)
      return;
    // "iPhone15Pro" is words.
    const auto isLongWord = [](const Term& part) { return part.word != kNone && part.form.size() > 4; };
    if (std::ranges::any_of(parts, isLongWord)) return;
    for (Term& part : parts) part.isPartOfCode = true;
    parts.back().code = hashBytes(slice(runBegin_, runEnd_));
  }

  /// `begin` is at the number's sign or point, if it has one, and `at` at its first digit.
  size_t scanNumber(size_t begin, size_t at) {
    std::string form(slice(begin, at));
    if (form.ends_with('.')) form.insert(form.size() - 1, "0");
    for (;; ++at) {
      const size_t end = endOf(CharClass::Digit, at);
      form += slice(at, end);
      at = end;
      if (isOneOf(charAt(at), kMarksInsideNumbers) && isDigit(at + 1)) {
        form += charAt(at);
      } else if (charAt(at) != ',' || !(isDigit(at + 1) && isDigit(at + 2) && isDigit(at + 3)) ||
                 isDigit(at + 4)) {
        return emit(begin, at, form, vocabulary_.find(form), Term::Kind::Number);
      }
    }
  }

  size_t scanLetters(size_t begin) {
    const size_t end = endOf(CharClass::Letter, begin);
    if (charAt(end) == '\'' && isLetter(end + 1)) {
      const size_t whole = endOf(CharClass::Letter, end + 1);
      if (emitContraction(begin, whole)) return whole;
      if (vocabulary_.findForm(slice(begin, whole)) != kNone) return emitWord(begin, whole);
    }
    if (const size_t suffix = lengthOfLanguageSuffix(begin, end); suffix > 0)
      return emitWord(begin, end + suffix);
    if (!emitContraction(begin, end)) emitByCase(begin, end);
    return end;
  }

  /// "won't" is read as "will not" is.
  bool emitContraction(size_t begin, size_t end) {
    const size_t cut = begin + tokenizer_.cutOfContraction(slice(begin, end));
    if (cut == end) return false;
    const uint32_t second = vocabulary_.findForm(slice(cut, end));
    const uint32_t first = vocabulary_.findForm(slice(begin, cut));
    const bool negates = vocabulary_.is(second, Vocabulary::kNegates);
    const bool isClipped = first != kNone && vocabulary_.lemma(first).size() > cut - begin;
    if (negates && isClipped) {
      emit(begin, cut, vocabulary_.lemma(first), first);
    } else {
      emitByCase(begin, cut);
    }
    // The part after the apostrophe is in lower case even in a title.
    const bool hadSmallStart = hasSmallStart_;
    emit(cut, end, negates ? vocabulary_.lemma(second) : slice(cut, end), second);
    hasSmallStart_ = hadSmallStart;
    return true;
  }

  /// "iPhone" is a word, and "resetPassword" and "XMLParser" are two.
  void emitByCase(size_t begin, size_t end) {
    const uint32_t word = vocabulary_.findForm(slice(begin, end));
    size_t start = begin;
    for (size_t at = begin + 1; at < end && word == kNone; ++at) {
      if (startsWordByCase(at)) {
        emitWord(std::exchange(start, at), at);
        out_.back().standsOut = false;
      }
    }
    start == begin ? emit(begin, end, slice(begin, end), word) : emitWord(start, end);
  }

  size_t scanMark(size_t at) {
    const char mark = charAt(at);
    if ((mark == '-' || mark == '.') && startsAfresh(at)) {
      const size_t digit = at + (mark == '-' && charAt(at + 1) == '.' ? 2 : 1);
      if (isDigit(digit)) return scanNumber(at, digit);
      if (mark == '.' && isLetter(at + 1)) return emitWord(at, endOf(CharClass::Letter, at + 1));  // ".net"
    }
    size_t end = at + 1;
    while (isContinuationByte(charAt(end))) ++end;
    if (kindAt(at) != CharClass::Symbol && !isOneOf(mark, kSpokenMarks)) {
      const bool joinsWords = isOneOf(mark, "-_.'") && isAlphanumeric(at - 1) && isAlphanumeric(end);
      afterPunctuation_ = afterPunctuation_ || !joinsWords;
      return end;
    }
    if (kFlagLetters.begins(slice(at, end)) && kFlagLetters.begins(slice(end, end + 4))) end += 4;
    const std::string_view symbol = slice(at, end);
    // A symbol says no more for being repeated.
    if (!out_.empty() && (out_.back().form == symbol || kSkinTones.begins(symbol))) return end;
    return emit(at, end, symbol, vocabulary_.find(symbol), Term::Kind::Symbol);
  }

  /// Capitals mean nothing in a text that is all capitals, nor does a capital "A" in a title. A letter that
  /// ends its phrase is a name in any case, as in "vitamin a".
  void markCapitals() {
    const bool shouts =
        out_.size() > 1 && std::ranges::none_of(std::views::iota(size_t{0}, text_.text.size()),
                                                [this](size_t at) { return isSmall(at); });
    for (size_t i = 0; i < out_.size(); ++i) {
      Term& term = out_[i];
      if (term.form.size() > 1 || term.kind != Term::Kind::Word) {
        term.standsOut = term.standsOut && !shouts;
        continue;
      }
      const bool endsPhrase = i + 1 == out_.size() || out_[i + 1].afterPunctuation;
      const bool capitalTells = term.standsOut && hasSmallStart_ && term.form != "i";
      term.standsOut = i > 0 && !term.afterPunctuation && (endsPhrase || capitalTells);
    }
  }

  const Tokenizer& tokenizer_;
  const Vocabulary& vocabulary_;
  Joining joining_;
  Terms& out_;
  size_t runEnd_ = 0;    // Of the letters and digits being read,
  size_t chunkEnd_ = 0;  // and of those that marks join to them.
  size_t runBegin_ = 0;
  size_t termsBeforeRun_ = 0;
  bool afterPunctuation_ = false;
  bool hasSmallStart_ = false;
};

void requireWithinLimit(std::string_view text) {
  if (text.size() <= kMaxTextBytes) return;
  throw Error(errors::kLimitExceeded,
              "a text is longer than the limit of " + std::to_string(kMaxTextBytes) + " bytes. Split it");
}

void TermReader::appendResolved(Term term, Terms& terms) const {
  if (auto correction = speller_->correct(term.form)) {
    term.form = std::move(correction->text);
    term.word = correction->word;
  } else if (const auto parts = term.word == kNone ? speller_->wordsIn(term.form) : Speller::Parts();
             !parts.empty()) {
    // Folding may have changed the length, and then each part is shown as the whole.
    const bool sameLength = term.end - term.begin == term.form.size();
    for (const auto& [form, word] : parts) {
      const auto offset = static_cast<uint32_t>(form.data() - term.form.data());
      terms.push_back(
          {.form = std::string(form),
           .begin = term.begin + (sameLength ? offset : 0),
           .end = sameLength ? term.begin + offset + static_cast<uint32_t>(form.size()) : term.end,
           .word = word,
           .afterPunctuation = offset == 0 && term.afterPunctuation});
    }
    return;
  }
  terms.push_back(std::move(term));
}

void TermReader::read(std::string_view text, Joining joining, Workspace& workspace, Terms& terms) const {
  requireWithinLimit(text);
  analyzer_->folding().fold(text, workspace.folded);
  terms.clear();
  Scanner(*this, workspace.folded, joining, terms).run();
  const auto needsResolving = [this](const Term& term) {
    return term.kind == Term::Kind::Word && !term.isPartOfCode &&
           (term.word == kNone || vocabulary_->isDoubtful(term.form, term.word));
  };
  if (std::ranges::none_of(terms, needsResolving)) return;
  std::swap(terms, workspace.typed);
  terms.clear();
  for (Term& term : workspace.typed)
    needsResolving(term) ? appendResolved(std::move(term), terms) : terms.push_back(std::move(term));
}

}  // namespace kenning
