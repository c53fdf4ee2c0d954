// From a string to tagged, lemmatised dependency trees. Training and queries share this code.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "text/folding.h"
#include "text/lemmatizer.h"
#include "text/lexicon.h"
#include "text/network.h"
#include "text/token.h"
#include "text/tokenizer.h"
#include "text/tree_decoder.h"

namespace kenning {

class Analyzer {
 public:
  static constexpr std::string_view kSection = "PARSER";
  /// Only the parser needs these, and a model may lack both.
  static constexpr std::array<std::string_view, 2> kParserSections = {Lexicon::kSection, kSection};
  static constexpr std::array<std::string_view, 5> kSections = {
      Folding::kSection, Tokenizer::kSection, Lexicon::kSection, Lemmatizer::kSection, kSection};

  /// Scratch memory. One thread uses one at a time.
  struct Workspace {
    FoldedText folded;
    std::vector<Features> features;
    Network::State network;
    std::vector<int32_t> arcScores;
    TreeDecoder decoder;
  };

  /// The file's bytes must outlive the analyzer.
  explicit Analyzer(const Container& file);

  /// Tokens by the treebank's conventions.
  void tokenize(std::string_view text, Workspace& workspace, Tokens& tokens) const;

  /// As `tokenize`, but a hyphenated word that is also written closed becomes that one word.
  void tokenizeWords(std::string_view text, Workspace& workspace, Tokens& tokens) const;

  /// Sets each token's tag, lemma, head and relation. `type` fixes the top of each sentence's tree. A
  /// sentence too long for the decoder is parsed in pieces that hang from the first, so time is linear.
  /// Throws if there is no parser.
  void parse(std::span<Token> tokens, Workspace& workspace, std::optional<PhraseType> type = {}) const;

  void reattach(Token& token, uint32_t head, Relation relation) const;

  /// For a mark that was left out of `parse`.
  void attachAsPunctuation(Token& token, uint32_t head) const;

  [[nodiscard]] bool hasParser() const { return !tags_.empty(); }
  void requireParser() const;

  [[nodiscard]] const Folding& folding() const { return folding_; }
  [[nodiscard]] const Tokenizer& tokenizer() const { return tokenizer_; }
  [[nodiscard]] const Lexicon& lexicon() const { return lexicon_; }
  [[nodiscard]] const Lemmatizer& lemmatizer() const { return lemmatizer_; }
  [[nodiscard]] std::string_view fineTagName(const Token& token) const {
    return fineTagNames_[token.fineTag];
  }
  [[nodiscard]] std::string_view labelName(const Token& token) const { return labelNames_[token.label]; }

  /// The lemma as the treebank writes it where that is not in lower case ("I", "American"), or else empty.
  [[nodiscard]] std::string_view casedLemma(std::string_view lemma) const;

 private:
  void parsePiece(std::span<Token> piece, Workspace& workspace, std::optional<PhraseType> type) const;
  void attach(std::span<Token> piece, Workspace& workspace, uint32_t root) const;
  void imposeType(std::span<Token> piece, const Workspace& workspace, uint32_t root, PhraseType type) const;
  void setTag(Token& token, std::span<const float> scores, std::optional<Tag> required) const;

  Folding folding_;
  Tokenizer tokenizer_;
  Lexicon lexicon_;
  Lemmatizer lemmatizer_;
  Network network_;
  StringTable commonWords_;
  std::span<const Tag> tags_;
  std::vector<std::string_view> fineTagNames_;
  std::vector<std::string_view> labelNames_;
  std::vector<Relation> relations_;
  StringTable casedLemmaKeys_;
  std::vector<std::string_view> casedLemmas_;
};

}  // namespace kenning
