#include "text/analyzer.h"

#include "kenning/error.h"

#include <Eigen/Core>
#include <algorithm>

namespace kenning {
namespace {

/// Where the piece that starts at `begin` ends: at its sentence's end, or else after a late punctuation mark.
size_t endOfPiece(std::span<const Token> tokens, size_t begin) {
  const size_t limit = std::min(tokens.size(), begin + TreeDecoder::kMaxLength);
  size_t end = begin + 1;
  while (end < limit && !tokens[end].startsSentence) ++end;
  if (end == tokens.size() || tokens[end].startsSentence) return end;
  for (size_t cut = end; cut > begin + TreeDecoder::kMaxLength / 2; --cut) {
    if (!tokens[cut - 1].isWord()) return cut;
  }
  return end;
}

/// Articles, prepositions and the like make way for any other word when a type names a head or a dependent.
int claimToPhraseRole(const Token& token) {
  if (!token.isWord()) return 0;
  const Tag tag = token.tag;
  return tag == Tag::Det || tag == Tag::Adp || tag == Tag::Part || tag == Tag::Pron ? 1 : 2;
}

/// The first or last word with the best claim to be the head. `kNone` if there are not two words.
uint32_t headFor(std::span<const Token> piece, PhraseType type) {
  std::vector<uint32_t> words;
  for (int claim = 2; claim > 0 && words.size() < 2; --claim) {
    words.clear();
    for (uint32_t i = 0; i < piece.size(); ++i) {
      if (claimToPhraseRole(piece[i]) >= claim) words.push_back(i);
    }
  }
  if (words.size() < 2) return kNone;
  return shapeOf(type).headFirst ? words.front() : words.back();
}

template <class Allowed>
uint8_t bestAllowed(std::span<const float> scores, const Allowed& allowed) {
  // The best of all is nearly always allowed, and SIMD finds it.
  const float highest = Eigen::Map<const Eigen::VectorXf>(scores.data(), std::ssize(scores)).maxCoeff();
  auto best = static_cast<size_t>(std::ranges::find(scores, highest) - scores.begin());
  if (best < scores.size() && allowed(best)) return static_cast<uint8_t>(best);
  best = scores.size();
  for (size_t i = 0; i < scores.size(); ++i) {
    if ((best == scores.size() || scores[i] > scores[best]) && allowed(i)) best = i;
  }
  return static_cast<uint8_t>(best % scores.size());
}

}  // namespace

Analyzer::Analyzer(const Container& file) : folding_(file), tokenizer_(file), lemmatizer_(file) {
  if (!file.has(kSection)) return;
  lexicon_ = Lexicon(file);
  SectionReader section = file.open(kSection);
  network_ = Network(section);
  const NetworkShape& shape = network_.shape();
  commonWords_ = StringTable(section);
  tags_ = section.array<Tag>(shape.tags);
  fineTagNames_ = section.strings();
  labelNames_ = section.strings();
  casedLemmaKeys_ = StringTable(section);
  casedLemmas_ = section.strings();
  section.require(Features::kFirstWordRow + commonWords_.size() == shape.rows &&
                      std::ranges::max(tags_) <= Tag::X && fineTagNames_.size() == shape.tags &&
                      labelNames_.size() == shape.labels && casedLemmas_.size() == casedLemmaKeys_.size(),
                  "the lists do not match the network");
  for (const std::string_view name : labelNames_) relations_.push_back(relationNamed(name));
}

void Analyzer::requireParser() const {
  if (!hasParser())
    throw Error(errors::kUnsupportedMethod, "this needs the parser, which this model leaves out. Load en");
}

void Analyzer::tokenize(std::string_view text, Workspace& workspace, Tokens& tokens) const {
  folding_.fold(text, workspace.folded);
  tokenizer_.tokenize(workspace.folded, nullptr, tokens);
}

void Analyzer::tokenizeWords(std::string_view text, Workspace& workspace, Tokens& tokens) const {
  folding_.fold(text, workspace.folded);
  tokenizer_.tokenize(
      workspace.folded, [this](std::string_view word) { return lexicon_.contains(word); }, tokens);
}

void Analyzer::setTag(Token& token, std::span<const float> scores, std::optional<Tag> required) const {
  token.fineTag = bestAllowed(scores, [&](size_t tag) { return !required || tags_[tag] == *required; });
  token.tag = required.value_or(tags_[token.fineTag]);
  token.lemma = lemmatizer_.lemmaOf(token.form, token.fineTag, lexicon_);
}

void Analyzer::reattach(Token& token, uint32_t head, Relation relation) const {
  token.head = head;
  token.relation = relation;
  const auto label = std::ranges::find(labelNames_, nameOf(relation));
  if (label != labelNames_.end()) token.label = static_cast<uint8_t>(label - labelNames_.begin());
}

void Analyzer::attach(std::span<Token> piece, Workspace& workspace, uint32_t root) const {
  if (piece.size() == 1) {
    reattach(piece[0], kNone, Relation::Root);
    return;
  }
  network_.scoreArcs(workspace.network, workspace.arcScores);
  const auto heads = workspace.decoder.decode(workspace.arcScores, piece.size(), root);
  network_.scoreLabels(heads, workspace.network);
  for (size_t i = 0, arc = 0; i < piece.size(); ++i) {
    if (heads[i] == i) {
      reattach(piece[i], kNone, Relation::Root);
      continue;
    }
    piece[i].head = heads[i];
    piece[i].label = bestAllowed(network_.labelScores(workspace.network, arc++),
                                 [&](size_t label) { return relations_[label] != Relation::Root; });
    piece[i].relation = relations_[piece[i].label];
  }
}

void Analyzer::imposeType(std::span<Token> piece, const Workspace& workspace, uint32_t root,
                          PhraseType type) const {
  const PhraseShape& shape = shapeOf(type);
  size_t dependent = root;
  int bestClaim = 0;
  const size_t step = shape.headFirst ? 1 : -1;
  for (size_t i = root + step; i < piece.size(); i += step) {
    const int claim = 2 * claimToPhraseRole(piece[i]) + (piece[i].head == root ? 1 : 0);
    if (claim > bestClaim) std::tie(dependent, bestClaim) = std::pair(i, claim);
  }
  if (dependent == root) return;
  const auto retag = [&](size_t i, Tag tag) {
    if (!isNoun(tag) || !isNoun(piece[i].tag))
      setTag(piece[i], network_.tagScores(workspace.network, i), tag);
  };
  // Verbs take adverbs and prepositional phrases too, and a participle can be an adjective.
  const bool verbMayHead = type == PhraseType::AdverbModifier || type == PhraseType::Prepositional;
  if (!verbMayHead || piece[root].tag != Tag::Verb) retag(root, shape.head);
  if (type != PhraseType::AdjectiveNoun || !isContent(piece[dependent].tag))
    retag(dependent, shape.dependent);
  reattach(piece[dependent], root, shape.relation);
}

void Analyzer::parsePiece(std::span<Token> piece, Workspace& workspace,
                          std::optional<PhraseType> type) const {
  workspace.features.clear();
  for (const Token& token : piece) workspace.features.push_back(featuresOf(token, lexicon_, commonWords_));
  network_.encode(workspace.features, workspace.network);
  for (size_t i = 0; i < piece.size(); ++i) setTag(piece[i], network_.tagScores(workspace.network, i), {});
  const uint32_t root = type ? headFor(piece, *type) : kNone;
  attach(piece, workspace, root);
  if (type && root != kNone) imposeType(piece, workspace, root, *type);
}

void Analyzer::parse(std::span<Token> tokens, Workspace& workspace, std::optional<PhraseType> type) const {
  requireParser();
  uint32_t sentenceRoot = kNone;
  for (size_t begin = 0, end = 0; begin < tokens.size(); begin = end) {
    end = endOfPiece(tokens, begin);
    if (tokens[begin].startsSentence) sentenceRoot = kNone;
    parsePiece(tokens.subspan(begin, end - begin), workspace, sentenceRoot == kNone ? type : std::nullopt);
    for (size_t i = begin; i < end; ++i) {
      if (tokens[i].head != kNone) {
        tokens[i].head += static_cast<uint32_t>(begin);
      } else if (sentenceRoot == kNone) {
        sentenceRoot = static_cast<uint32_t>(i);
      } else {
        reattach(tokens[i], sentenceRoot, Relation::Parataxis);
      }
    }
  }
}

void Analyzer::attachAsPunctuation(Token& token, uint32_t head) const {
  token.lemma = token.form;
  token.tag = Tag::Punct;
  token.fineTag = static_cast<uint8_t>(
      static_cast<size_t>(std::ranges::find(tags_, Tag::Punct) - tags_.begin()) % tags_.size());
  reattach(token, head, Relation::Punct);
}

std::string_view Analyzer::casedLemma(std::string_view lemma) const {
  const uint32_t id = casedLemmaKeys_.find(lemma);
  return id == kNone ? std::string_view() : casedLemmas_[id];
}

}  // namespace kenning
