// Noun phrases from the parser's tags, ranked by how near each is to the whole text.
#include "engine.h"
#include "kenning/jobs.h"

namespace kenning {
namespace {

constexpr size_t kLongestKeyPhrase = 4;
constexpr size_t kMostCandidates = 2000;

/// A phrase this near to a better one says nothing new.
constexpr float kLeastCosineOfRepeat = 0.7F;

struct Candidate {
  std::string_view text;
  std::vector<std::string_view> lemmas;
};

/// Runs of nouns with their adjectives and numbers, or in a text with no noun its other content words.
std::vector<Candidate> candidatesIn(std::string_view text, const Reading& reading,
                                    const Vocabulary& vocabulary) {
  const Tokens& tokens = reading.tokens;
  const auto isContentWord = [&](size_t at) {
    return tokens[at].isWord() && tokens[at].makeup != Makeup::Symbol && !tokens[at].continuesWord &&
           !vocabulary.is(reading.words[at], Vocabulary::kFunctionWord);
  };
  const bool hasNoun = std::ranges::any_of(tokens, isNoun, &Token::tag);
  const auto modifies = [&](size_t at, size_t last) {
    const Token& token = tokens[at];
    const bool isModifier = isNoun(token.tag) || token.tag == Tag::Adj || token.relation == Relation::Amod;
    const bool isInside = token.head > at ? token.head <= last : token.relation == Relation::Flat;
    const bool isHyphen =
        token.form == "-" && at > 0 && tokens[at - 1].end == token.begin && token.end == tokens[at + 1].begin;
    return !tokens[at + 1].startsSentence &&
           !text.substr(token.end, tokens[at + 1].begin - token.end).contains('\n') &&
           (isHyphen || (isContentWord(at) && isModifier &&
                         (isInside || token.tag == Tag::Propn || tokens[at + 1].head == at)));
  };
  std::vector<Candidate> candidates;
  for (size_t end = tokens.size(); end > 0;) {
    const size_t last = --end;
    if (!isContentWord(last) || !(hasNoun ? isNoun(tokens[last].tag) : isContent(tokens[last].tag))) continue;
    while (end > 0 && last - end + 1 < kLongestKeyPhrase && modifies(end - 1, last)) --end;
    if (!tokens[end].isWord()) ++end;
    Candidate& candidate = candidates.emplace_back(
        Candidate{text.substr(tokens[end].begin, tokens[last].end - tokens[end].begin)});
    for (size_t at = end; at <= last; ++at) candidate.lemmas.emplace_back(tokens[at].lemma);
  }
  std::ranges::reverse(candidates);
  return candidates;
}

bool isPartOf(const Candidate& part, const Candidate& whole) {
  return std::ranges::all_of(part.lemmas,
                             [&](auto lemma) { return std::ranges::count(whole.lemmas, lemma) > 0; });
}

}  // namespace

std::vector<Neighbor> findKeyPhrases(const Model& model, std::string_view text, size_t limit) {
  const Engine& engine = model.engine();
  engine.analyzer.requireParser();
  const Engine::Loan scratch(engine);
  Reading reading;
  engine.reader.readTree(text, {}, reading);
  const std::vector<Candidate> candidates = candidatesIn(text, reading, engine.vocabulary);
  const Eigen::VectorXf whole = engine.embed(text, {}, *scratch);
  ankerl::unordered_dense::set<std::string_view, WordHash> seen;
  std::vector<Scored> ranked;
  for (uint32_t at = 0; at < candidates.size(); ++at) {
    if (seen.insert(candidates[at].text).second)
      ranked.push_back({at, whole.dot(engine.embed(candidates[at].text, {}, *scratch))});
  }
  keepBest(ranked, kMostCandidates);
  std::vector<Neighbor> phrases;
  std::vector<std::pair<const Candidate*, Eigen::VectorXf>> chosen;
  for (const auto [at, score] : ranked) {
    if (phrases.size() == limit) break;
    const Candidate& candidate = candidates[at];
    const DenseRef vector = engine.embed(candidate.text, {}, *scratch);
    const auto repeats = [&](const auto& other) {
      return isPartOf(candidate, *other.first) || isPartOf(*other.first, candidate) ||
             vector.dot(other.second) >= kLeastCosineOfRepeat;
    };
    if (std::ranges::any_of(chosen, repeats)) continue;
    chosen.emplace_back(&candidate, vector);
    phrases.push_back({std::string(candidate.text), std::clamp(score, 0.0F, 1.0F)});
  }
  return phrases;
}

}  // namespace kenning
