// A parsed text, and edits to its words.
#pragma once

#include <string>

#include "text/analyzer.h"

namespace kenning {

class Sentence {
 public:
  /// Tokens from `first` to `last`, both included.
  struct Span {
    uint32_t first, last;

    [[nodiscard]] uint32_t size() const { return last - first + 1; }
  };

  /// The arguments must outlive the sentence.
  Sentence(std::string_view text, const Analyzer& analyzer, Analyzer::Workspace& workspace);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(tokens_.size()); }
  [[nodiscard]] const Token& operator[](uint32_t token) const { return tokens_[token]; }
  [[nodiscard]] std::string_view fineTag(uint32_t token) const {
    return analyzer_.fineTagName(tokens_[token]);
  }

  /// False past the end.
  [[nodiscard]] bool isNoun(uint32_t token) const {
    return token < size() && (tokens_[token].tag == Tag::Noun || tokens_[token].tag == Tag::Propn);
  }

  /// The first dependent of `head` with this relation, or `kNone`.
  [[nodiscard]] uint32_t child(uint32_t head, Relation relation) const;

  /// A noun with the determiners and modifiers that come straight before it, and the rest of its name.
  [[nodiscard]] Span nounPhrase(uint32_t noun) const;

  /// How many of the span's words are not function words.
  [[nodiscard]] uint32_t contentWords(Span span) const;
  [[nodiscard]] Span all() const { return {0, size() - 1}; }

  /// The tokens from `begin` up to `end`, with spaces between them and contractions written out.
  [[nodiscard]] std::string words(uint32_t begin, uint32_t end) const;
  [[nodiscard]] std::string words(Span span) const { return words(span.first, span.last + 1); }

  [[nodiscard]] std::string replaced(Span span, std::string_view replacement) const;

 private:
  std::string_view text_;
  const Analyzer& analyzer_;
  Tokens tokens_;
};

/// The parts that are not empty, with spaces between them.
std::string spaced(std::initializer_list<std::string_view> parts);

}  // namespace kenning
