#include "encoder/rows.h"

namespace kenning {
namespace {

/// Only so much of a term gives rows. Its signature stands for all of it.
constexpr size_t kLongestRead = 32;
constexpr size_t kShortestInnerWord = 4;
constexpr size_t kLongestInnerWord = 14;
constexpr size_t kMostDigitsInShape = 5;

/// A word within this rank says more than a piece with the same letters.
constexpr uint32_t kRarestBeforePiece = 15'000;

/// A longer first piece would take the first letters of the word that follows one of these.
constexpr std::array<std::string_view, 8> kPrefixes = {"un", "re", "de", "non", "pre", "dis", "mis", "sub"};

}  // namespace

void EncoderInput::clear() {
  terms_.clear();
  rows_.clear();
  signed_.clear();
}

void EncoderInput::writeSignature(size_t term, DenseRef out) const {
  const std::string_view text = std::string_view(signed_)
                                    .substr(0, terms_[term].signedEnd)
                                    .substr(term == 0 ? 0 : terms_[term - 1].signedEnd);
  terms_[term].signature == SignatureKind::Letters ? spell(text, out) : stamp(hashBytes(text), out);
}

uint32_t EncoderInput::endOfWindow(uint32_t term) const {
  uint32_t end = term + 1;
  while (end < size() && !terms_[end].startsWindow) ++end;
  return end;
}

void EncoderInput::append(const EncoderInput& other) {
  for (Entry entry : other.terms_) {
    entry.rowsEnd += static_cast<uint32_t>(rows_.size());
    entry.signedEnd += static_cast<uint32_t>(signed_.size());
    terms_.push_back(entry);
  }
  rows_.append_range(other.rows_);
  signed_ += other.signed_;
}

std::string keys::ofCapitals(std::string_view form) {
  std::string key(ofForm(form));
  for (char& letter : key) letter = isSmallLetter(letter) ? static_cast<char>(letter - 'a' + 'A') : letter;
  return key;
}

std::string keys::ofShape(std::string_view number) {
  std::string key(1, kShape);
  size_t digits = 0;
  for (const char character : number.substr(0, kLongestRead)) {
    digits = isDigit(character) ? digits + 1 : 0;
    if (digits <= kMostDigitsInShape) key += digits > 0 ? '0' : character;
  }
  return key;
}

bool RowReader::addKey(std::string_view key, std::vector<uint32_t>& rows) const {
  const uint32_t found = keys_.find(key);
  if (found != kNone) rows.push_back(vocabulary_->size() + found);
  return found != kNone;
}

void RowReader::addWord(const Term& term, std::vector<uint32_t>& rows) const {
  rows.push_back(term.word);
  if (term.standsOut && addKey(keys::ofCapitals(term.form), rows)) return;
  const std::string_view lemma = vocabulary_->lemma(term.word);
  if (term.form == lemma || addKey(keys::ofForm(term.form), rows)) return;
  // Another spelling, such as "colour", seldom ends in another letter.
  if (!lemma.ends_with(term.form.back())) addKey(JoinedText(keys::kEnding, term.form.back()), rows);
}

void RowReader::addNumber(const Term& term, std::vector<uint32_t>& rows) const {
  if (term.word != kNone) {
    rows.push_back(term.word);
    return;
  }
  if (!addKey(keys::ofShape(term.form), rows)) addKey(JoinedText(keys::kShape), rows);
  for (std::string_view rest = std::string_view(term.form).substr(0, kLongestRead); !rest.empty();) {
    const auto digits = static_cast<size_t>(std::ranges::find_if_not(rest, isDigit) - rest.begin());
    if (const uint32_t word = vocabulary_->find(rest.substr(0, digits)); word != kNone) rows.push_back(word);
    rest.remove_prefix(std::min(digits + 1, rest.size()));
  }
}

uint32_t RowReader::innerWord(std::string_view letters, size_t length) const {
  const std::string_view piece = letters.substr(0, length);
  const uint32_t word = vocabulary_->find(piece);
  // A final "e" is dropped before an ending that starts with a vowel, as in "resizable".
  const bool mayBeClipped = length + 2 < letters.size() && isVowel(letters[length]) && !isVowel(piece.back());
  return mayBeClipped ? std::min(word, vocabulary_->find(JoinedText(piece, 'e'))) : word;
}

size_t RowReader::prefixLength(std::string_view form) const {
  const auto longestWordAt = [&](size_t at) {
    size_t length = std::min(form.size() - at, kLongestInnerWord);
    while (length >= kShortestInnerWord && innerWord(form.substr(at), length) >= kRarestBeforePiece) --length;
    return length;
  };
  for (const std::string_view prefix : kPrefixes) {
    if (form.starts_with(prefix) &&
        longestWordAt(prefix.size()) >= std::max(kShortestInnerWord, longestWordAt(0)))
      return prefix.size();
  }
  return 0;
}

void RowReader::addPieces(std::string_view form, std::vector<uint32_t>& rows) const {
  char mark = keys::kFirstPiece;
  size_t prefix = prefixLength(form);
  for (std::string_view rest = form.substr(0, kLongestRead); !rest.empty(); mark = keys::kLaterPiece) {
    size_t length = std::min(rest.size(), prefix > 0 ? std::exchange(prefix, 0) : kLongestInnerWord);
    for (; length > 0; --length) {
      const std::string_view piece = rest.substr(0, length);
      const uint32_t word = length >= kShortestInnerWord ? innerWord(rest, length) : kNone;
      if (word >= kRarestBeforePiece && length <= keys::kLongestPiece &&
          addKey(JoinedText(mark, piece), rows))
        break;
      if (word == kNone) continue;
      rows.push_back(word);
      break;
    }
    rest.remove_prefix(std::max<size_t>(1, length));
  }
}

bool RowReader::addUnknown(const Term& term, std::vector<uint32_t>& rows) const {
  if (addKey(keys::ofForm(term.form), rows)) return true;
  const size_t before = rows.size();
  // ".pdf" is mostly "pdf".
  const uint32_t bare = term.form.starts_with('.') ? vocabulary_->find(term.form.substr(1)) : kNone;
  if (bare != kNone) {
    rows.push_back(bare);
  } else {
    addPieces(term.form, rows);
  }
  if (rows.size() > before) addKey(keys::kUnknown, rows);
  return false;
}

void RowReader::read(const Terms& terms, EncoderInput& out) const {
  uint32_t inWindow = 0;
  uint32_t wordBefore = kNone;
  for (const Term& term : terms) {
    SignatureKind signature = SignatureKind::None;
    if (term.kind == Term::Kind::Number) {
      addNumber(term, out.rows_);
      signature = SignatureKind::Exact;
    } else if (term.word != kNone) {
      addWord(term, out.rows_);
    } else if (!addUnknown(term, out.rows_)) {
      signature = SignatureKind::Letters;
    }
    if (term.code != 0) {
      signature = SignatureKind::Exact;
      out.signed_ += asBytes(std::span(&term.code, 1));
    } else if (signature != SignatureKind::None) {
      out.signed_ += term.form;
    }
    if (wordBefore != kNone && term.word != kNone && !term.afterPunctuation)
      addKey(keys::ofPair(vocabulary_->lemma(wordBefore), vocabulary_->lemma(term.word)), out.rows_);
    wordBefore = term.word;
    if (inWindow >= (term.afterPunctuation ? kFullWindow : kLongestWindow)) inWindow = 0;
    out.terms_.push_back({static_cast<uint32_t>(out.rows_.size()), static_cast<uint32_t>(out.signed_.size()),
                          signature, inWindow++ == 0});
  }
}

}  // namespace kenning
