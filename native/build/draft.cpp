#include "build/draft.h"

#include "train/tensor_training.h"

namespace kenning {
namespace {

constexpr size_t kMostLearnedPhrases = 30'000;
constexpr float kHalfTrustedCount = 25;
constexpr float kIdiomDistance =
    0.35F;  // From its composition, at which a phrase's own vector gets its full weight.

Matrix decodeAll(const VectorTable& table, size_t dimensions) {
  Matrix vectors(static_cast<Index>(widthFor(dimensions)), static_cast<Index>(table.size()));
  for (Index row = 0; row < vectors.cols(); ++row)
    table.decode(static_cast<size_t>(row), 1, {vectors.col(row).data(), vectors.rows()});
  return vectors.topRows(static_cast<Index>(dimensions));
}

/// A dictionary's definition is worth some dozens of uses.
float evidenceFor(const ListedPhrase& listed) {
  return static_cast<float>(listed.count) + (listed.inDictionary ? 2 * kHalfTrustedCount : 0);
}

/// Names are far commoner in an encyclopaedia than in queries, and "also" or "have" makes a dull phrase.
float appealOf(const Word& word) {
  if ((word.flags & Vocabulary::kUnlisted) != 0) return 0.01F;
  return (word.tag == Tag::Propn ? 0.4F : 1) / (1 + word.share / 1e-3F);
}

/// The cosine of each phrase's own vector with what composition gives.
Vector agreementWithComposition(const Draft& draft, const MatrixView& vectors) {
  Vector cosines(vectors.cols());
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    std::vector<Triple> triples;
    for (uint32_t i = 0; i < draft.lexis.phrases.size(); ++i) {
      const Phrase& phrase = draft.lexis.phrases[i].phrase;
      if (static_cast<size_t>(phrase.type) == type) triples.push_back({phrase.dependent, phrase.head, i});
    }
    Matrix composed = gather(draft.wordVectors, triples, &Triple::dependent) +
                      gather(draft.wordVectors, triples, &Triple::head);
    normalizeColumns(composed);
    if (const auto& tensor = draft.tensors[type]) {
      Matrix byTensor = composeAll(*tensor, draft.wordVectors, triples);
      normalizeColumns(byTensor);
      composed += draft.blend.tensor[type] * byTensor;
    }
    for (Index i = 0; const Triple& triple : triples)
      cosines[triple.phrase] = composed.col(i++).normalized().dot(vectors.col(triple.phrase));
  }
  return cosines;
}

}  // namespace

Draft Draft::fromModel(const Engine& model) {
  Draft draft;
  Lexis& lexis = draft.lexis;
  const Vocabulary& vocabulary = model.vocabulary;
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    lexis.words.push_back({.text = std::string(vocabulary.text(word)),
                           .share = shareAtRank(word),
                           .flags = vocabulary.flags(word),
                           .weight = vocabulary.weight(word)});
  }
  for (uint32_t alias = 0; alias < vocabulary.aliases().size(); ++alias) {
    lexis.forms.push_back(
        {std::string(vocabulary.aliases()[alias]), vocabulary.wordOfAlias(alias), UINT32_MAX});
  }
  for (const std::string_view word : model.file.open(Speller::kSection).strings())
    lexis.rareWords.emplace_back(word);
  for (uint32_t i = 0; i < model.phrases.size(); ++i)
    lexis.phrases.push_back({model.phrases[i], 0, model.phrases.text(i)});
  for (uint32_t i = 0; i < model.phrases.learned(); ++i) draft.trusts.push_back(model.phrases.trust(i));
  const size_t dimensions = model.dense.dimensions;
  draft.wordVectors = decodeAll(model.dense.wordVectors, dimensions);
  draft.phraseVectors = decodeAll(model.dense.phraseVectors, dimensions);
  draft.scales =
      Eigen::Map<const Vector>(model.dense.wordVectors.scales().data(), static_cast<Index>(dimensions));
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    if (const auto& tensor = model.dense.tensors[type])
      draft.tensors[type].emplace(*tensor, static_cast<Index>(dimensions));
  }
  draft.blend = model.dense.blend;
  std::tie(draft.name, draft.credits, draft.recipe) = std::tie(model.name, model.credits, model.recipe);
  return draft;
}

void Draft::selectWords(std::span<const uint32_t> kept) {
  std::vector<uint32_t> phrases = lexis.select(kept);
  std::erase_if(phrases, [this](uint32_t phrase) { return phrase >= trusts.size(); });
  wordVectors = wordVectors(Eigen::placeholders::all, kept).eval();
  phraseVectors = phraseVectors(Eigen::placeholders::all, phrases).eval();
  for (size_t i = 0; i < phrases.size(); ++i) trusts[i] = trusts[phrases[i]];
  trusts.resize(phrases.size());
}

void Draft::learnPhrases(const MatrixView& vectors) {
  const Vector cosines = agreementWithComposition(*this, vectors);
  const auto trustOf = [this](uint32_t i) {
    const float count = evidenceFor(lexis.phrases[i]);
    return count / (count + kHalfTrustedCount);
  };
  const auto demandFor = [this](uint32_t i) {
    const ListedPhrase& listed = lexis.phrases[i];
    const float ofType = listed.phrase.type <= PhraseType::VerbObject ? 1 : 0.4F;
    return std::pow(evidenceFor(listed), 0.4F) * (listed.inDictionary ? 2 : ofType) *
           appealOf(lexis.words[listed.phrase.dependent]) * appealOf(lexis.words[listed.phrase.head]);
  };
  std::vector<Scored> order;
  for (uint32_t i = 0; i < lexis.phrases.size(); ++i)
    order.push_back({i, demandFor(i) * trustOf(i) * std::pow(1 - cosines[i], 2.0F)});
  keepBest(order, order.size());
  const size_t learned = std::min(kMostLearnedPhrases, order.size());
  phraseVectors.resize(vectors.rows(), static_cast<Index>(learned));
  trusts.clear();
  std::vector<ListedPhrase> phrases;
  for (const auto& [i, usefulness] : order) {
    if (trusts.size() < learned) {
      phraseVectors.col(std::ssize(trusts)) = vectors.col(i);
      trusts.push_back(trustOf(i) * std::min(1.0F, std::pow((1 - cosines[i]) / kIdiomDistance, 2.0F)));
    }
    phrases.push_back(lexis.phrases[i]);
    phrases.back().demand = demandFor(i);
  }
  lexis.phrases = std::move(phrases);
}

}  // namespace kenning
