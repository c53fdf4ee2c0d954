// From terms to what the encoder reads. Every term is a list of rows: its word's, and those of its keys.
#pragma once

#include <string>
#include <vector>

#include "dense/vector.h"
#include "text/joined_text.h"
#include "words/terms.h"

namespace kenning {

/// A term that no row can tell from others of its kind also gets a pseudo-random vector.
enum class SignatureKind : uint8_t {
  Letters,  ///< An unknown word's, from its spelling.
  Exact,    ///< A number's or a code's, which has nothing in common with any other.
  None,
};
inline constexpr size_t kSignatureKinds = 2;

/// The terms of one text or of many, in order.
class EncoderInput {
 public:
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(terms_.size()); }
  void clear();

  /// Rows below the vocabulary's size are its words, and the keys' rows follow them.
  [[nodiscard]] std::span<const uint32_t> rows(size_t term) const {
    return std::span(rows_).first(terms_[term].rowsEnd).subspan(term == 0 ? 0 : terms_[term - 1].rowsEnd);
  }
  [[nodiscard]] SignatureKind signatureKind(size_t term) const { return terms_[term].signature; }

  /// Writes the term's signature, with length 1.
  void writeSignature(size_t term, DenseRef out) const;

  /// The layers read a long text a window at a time. This is the end of the one that starts at `term`.
  [[nodiscard]] uint32_t endOfWindow(uint32_t term) const;

  void append(const EncoderInput& other);

 private:
  friend class RowReader;

  struct Entry {
    uint32_t rowsEnd;
    uint32_t signedEnd;
    SignatureKind signature;
    bool startsWindow;
  };

  std::vector<Entry> terms_;
  std::vector<uint32_t> rows_;
  std::string signed_;  // What each signature is made from.
};

/// The names of the rows that are not words.
namespace keys {

inline constexpr char kFirstPiece = '^';  ///< "^un": how an unknown word starts.
inline constexpr char kLaterPiece = '-';  ///< "-ify"
inline constexpr char kEnding = '~';      ///< "~s": the last letter of an inflected word.
inline constexpr char kForm = '=';        ///< "=windows", "=US", or a symbol: one form, beyond its word.
inline constexpr char kShape = '#';       ///< "#-0.00": a number's signs, marks and lengths.
inline constexpr std::string_view kUnknown = "?";
inline constexpr size_t kLongestPiece = 5;

inline JoinedText ofForm(std::string_view form) { return JoinedText(kForm, form); }
std::string ofCapitals(std::string_view form);
std::string ofShape(std::string_view number);

/// "credit card": what two words mean side by side, beyond their own rows.
inline JoinedText ofPair(std::string_view first, std::string_view second) {
  return JoinedText(first, ' ', second);
}

}  // namespace keys

class RowReader {
 public:
  /// The most terms in a window, and how many it must have before punctuation ends it.
  static constexpr uint32_t kLongestWindow = 40;
  static constexpr uint32_t kFullWindow = 24;

  /// The vocabulary must outlive the reader.
  RowReader(SectionReader& section, const Vocabulary& vocabulary)
      : keys_(section), vocabulary_(&vocabulary) {}

  [[nodiscard]] const StringTable& keys() const { return keys_; }

  /// Appends one text's terms.
  void read(const Terms& terms, EncoderInput& out) const;

  /// Appends the rows of an unknown word's pieces and of any words inside it, each the longest that fits.
  void addPieces(std::string_view form, std::vector<uint32_t>& rows) const;

 private:
  bool addKey(std::string_view key, std::vector<uint32_t>& rows) const;
  void addWord(const Term& term, std::vector<uint32_t>& rows) const;
  void addNumber(const Term& term, std::vector<uint32_t>& rows) const;

  /// The word that the first `length` letters spell, or `kNone`.
  [[nodiscard]] uint32_t innerWord(std::string_view letters, size_t length) const;

  /// Of a prefix such as "un" that a common word follows, or 0.
  [[nodiscard]] size_t prefixLength(std::string_view form) const;

  /// False if the term has no row of its own, and so needs a signature.
  bool addUnknown(const Term& term, std::vector<uint32_t>& rows) const;

  StringTable keys_;
  const Vocabulary* vocabulary_;
};

}  // namespace kenning
