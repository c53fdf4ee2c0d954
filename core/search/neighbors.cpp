// A quick scan proposes words and phrases, and each is then scored as `similarity` would score its text.
#include "engine.h"

namespace kenning {
namespace {

constexpr float kRuledOut = -2;
constexpr size_t kMostWordsOfPhrase = 4;

/// The length of a typical phrase's sum of two unit vectors.
constexpr float kTypicalSumLength = 1.6F;

class NeighborSearch {
 public:
  NeighborSearch(const Engine& engine, TextOrVector source, const Query& query, Scratch& scratch)
      : engine_(engine), vocabulary_(engine.vocabulary), scorer_(engine, query, source, scratch) {
    engine.readTerms(source.index() == 0 ? std::get<0>(source) : "", {}, scratch);
    std::string lemmas;
    for (const Term& term : scratch.terms) {
      texts_.insert(term.form);
      if (term.word == kNone) continue;
      if (vocabulary_.is(term.word, Vocabulary::kOffensive)) hidden_ = Vocabulary::kUnlisted;
      if (!vocabulary_.is(term.word, Vocabulary::kFunctionWord))
        ownLemmas_.insert(vocabulary_.lemma(term.word));
      lemmas.append(lemmas.empty() ? "" : " ").append(vocabulary_.lemma(term.word));
    }
    // A verb with its particle is one word of the vocabulary.
    texts_.insert({std::move(lemmas), scratch.typed.folded.text});
    const Query denseQuery = query.sparse() != nullptr ? Query{DenseMethod::Auto, query.type} : query;
    const DenseRef vector = engine.vectorOf(source, denseQuery, scratch);
    empty_ = query.sparse() != nullptr ? scorer_.sparse.empty() : vector.isZero(0);
    wordScores_.resize(vocabulary_.size());
    engine.dense.wordVectors.scoreAll(vector, wordScores_);
    scorePhrases(vector);
    if (query.sparse() != nullptr)
      wordScores_ = engine.spaceFor(*query.sparse()).scoreAll(scorer_.sparse, scratch.sum);
  }

  std::vector<Neighbor> best(size_t limit, size_t candidates, NeighborKind kind) {
    if (empty_) return {};
    for (uint32_t word = 0; word < wordScores_.size(); ++word) {
      // A verb with its particle is a word to the vocabulary, and a phrase to a reader.
      const bool otherKind =
          kind != NeighborKind::Both && (kind == NeighborKind::Word) == vocabulary_.lemma(word).contains(' ');
      if (otherKind || (vocabulary_.flags(word) & hidden_) != 0) wordScores_[word] = kRuledOut;
    }
    const size_t spare = 2 * std::min(ownLemmas_.size(), kMostWordsOfPhrase);
    for (const auto& [word, score] : bestOf(wordScores_, candidates + spare, kRuledOut)) {
      if (!isOwn(word)) offer(std::string(vocabulary_.lemma(word)));
    }
    // A phrase that holds the whole query says nothing new, and many do, so look further down.
    size_t offered = 0;
    for (const auto& [id, score] :
         bestOf(phraseScores_, kind == NeighborKind::Word ? 0 : 20 * candidates, kRuledOut)) {
      const Phrase phrase = engine_.phrases[id];
      const size_t shared = (isOwn(phrase.head) ? 1 : 0) + (isOwn(phrase.dependent) ? 1 : 0);
      if (shared > 0 && shared >= ownLemmas_.size()) continue;
      offer(engine_.phrases.text(id));
      if (++offered == candidates) break;
    }
    keepBest(scores_, limit);
    std::vector<Neighbor> neighbors;
    neighbors.reserve(scores_.size());
    for (const auto& [id, score] : scores_) neighbors.push_back({texts_.values()[id], score});
    return neighbors;
  }

 private:
  /// Also true of a word that is an inflection of the query's, such as "building" for "build".
  [[nodiscard]] bool isOwn(uint32_t word) const {
    const std::string_view lemma = vocabulary_.lemma(word);
    const auto isInflectionOf = [this](std::string_view form, std::string_view base) {
      const uint32_t usual = vocabulary_.findForm(form);
      return (usual != kNone && vocabulary_.lemma(usual) == base) ||
             std::ranges::any_of(vocabulary_.regularRules(), [&](const Lemmatizer::Rule& rule) {
               return rule.fits(form) && rule.apply(form) == base;
             });
    };
    if (ownLemmas_.size() > kMostWordsOfPhrase) return ownLemmas_.contains(lemma);
    return std::ranges::any_of(ownLemmas_, [&](std::string_view own) {
      return lemma == own || isInflectionOf(lemma, own) || isInflectionOf(own, lemma);
    });
  }

  void scorePhrases(const DenseRef& query) {
    phraseScores_.resize(engine_.phrases.size());
    engine_.dense.phraseVectors.scoreAll(query, std::span(phraseScores_).first(engine_.phrases.learned()));
    for (uint32_t id = 0; id < phraseScores_.size(); ++id) {
      const Phrase phrase = engine_.phrases[id];
      const float bySum = (wordScores_[phrase.head] + wordScores_[phrase.dependent]) / kTypicalSumLength;
      const bool hidden =
          ((vocabulary_.flags(phrase.head) | vocabulary_.flags(phrase.dependent)) & hidden_) != 0;
      phraseScores_[id] =
          hidden ? kRuledOut : (id < engine_.phrases.learned() ? (bySum + phraseScores_[id]) / 2 : bySum);
    }
  }

  void offer(std::string text) {
    const auto [place, isNew] = texts_.insert(std::move(text));
    if (!isNew) return;
    const float score = scorer_.score(*place, std::nullopt);
    if (score > 0) scores_.push_back({static_cast<uint32_t>(texts_.size() - 1), score});
  }

  const Engine& engine_;
  const Vocabulary& vocabulary_;
  Scorer scorer_;
  uint8_t hidden_ = Vocabulary::kUnlisted | Vocabulary::kOffensive;
  bool empty_ = false;
  ankerl::unordered_dense::set<std::string_view> ownLemmas_;
  std::vector<float> wordScores_;
  std::vector<float> phraseScores_;
  ankerl::unordered_dense::set<std::string> texts_;
  std::vector<Scored> scores_;
};

}  // namespace

std::vector<Neighbor> findNeighbors(const Engine& engine, TextOrVector source, size_t limit,
                                    const Query& query, NeighborKind kind) {
  const Engine::Loan scratch(engine);
  // A sparse score costs about twenty dense ones.
  const size_t candidates = query.sparse() != nullptr ? limit + 6 : 2 * limit + 30;
  return NeighborSearch(engine, source, query, *scratch).best(limit, candidates, kind);
}

}  // namespace kenning
