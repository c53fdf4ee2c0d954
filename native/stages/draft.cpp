#include "stages/draft.h"

#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kMostLearnedPhrases = 30'000;
constexpr float kHalfTrustedCount = 25;

// How much a phrase is wanted, against 1, if it has an unlisted word or a name, or is not of the papers'
// three types.
constexpr float kAppealOfUnlisted = 0.01F;
constexpr float kAppealOfName = 0.4F;
constexpr float kAppealOfOtherType = 0.4F;

/// A word that is this common halves a phrase's appeal.
constexpr float kShareOfDullWord = 1e-3F;

/// Below 1, so that the commonest phrases do not crowd out those that the sum gets wrong.
constexpr float kPowerOfEvidence = 0.4F;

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
  if ((word.flags & Vocabulary::kUnlisted) != 0) return kAppealOfUnlisted;
  return (word.tag == Tag::Propn ? kAppealOfName : 1) / (1 + word.share / kShareOfDullWord);
}

Vector scalesOf(const VectorTable& table, size_t dimensions) {
  return Eigen::Map<const Vector>(table.scales().data(), static_cast<Index>(dimensions));
}

EncoderDraft draftOf(const Encoder& encoder, std::vector<Word>& words) {
  const auto& keys = encoder.rowReader.keys().all();
  EncoderDraft draft{{keys.begin(), keys.end()},
                     decodeAll(encoder.keyVectors, encoder.dimensions),
                     Vector(keys.size()),
                     scalesOf(encoder.keyVectors, encoder.dimensions),
                     EncoderWeights(encoder)};
  for (size_t word = 0; word < words.size(); ++word)
    words[word].encoderWeight = encoder.rowWeights[word] * Encoder::kWeightUnit;
  for (size_t key = 0; key < keys.size(); ++key) {
    draft.keyVectors.col(static_cast<Index>(key)) *= encoder.keyLengths[key] * Encoder::kLengthUnit;
    draft.keyWeights[static_cast<Index>(key)] = encoder.rowWeights[words.size() + key] * Encoder::kWeightUnit;
  }
  return draft;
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
  const size_t dimensions = model.dense.dimensions;
  draft.wordVectors = decodeAll(model.dense.wordVectors, dimensions);
  draft.phraseVectors = decodeAll(model.dense.phraseVectors, dimensions);
  draft.scales = scalesOf(model.dense.wordVectors, dimensions);
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    if (const auto& tensor = model.dense.tensors[type]) draft.tensors[type].emplace(*tensor);
  }
  if (model.encoder) draft.encoder = draftOf(*model.encoder, lexis.words);
  draft.hasParser = model.analyzer.hasParser();
  std::tie(draft.name, draft.credits, draft.recipe) = std::tie(model.name, model.credits, model.recipe);
  return draft;
}

void Draft::selectWords(std::span<const uint32_t> kept) {
  std::vector<uint32_t> phrases = lexis.select(kept);
  std::erase_if(phrases, [this](uint32_t phrase) { return phrase >= learnedPhrases(); });
  if (wordVectors.size() > 0) wordVectors = wordVectors(Eigen::placeholders::all, kept).eval();
  phraseVectors = phraseVectors(Eigen::placeholders::all, phrases).eval();
}

RowTable Draft::encoderRows() const {
  if (!encoder) return {};
  const EncoderDraft& keyed = *encoder;
  const Index count = wordVectors.cols() + keyed.keyVectors.cols();
  RowTable rows{Matrix(wordVectors.rows(), count), Vector(count), wordVectors.cols()};
  rows.vectors << wordVectors, keyed.keyVectors;
  std::ranges::transform(lexis.words, rows.weights.begin(), &Word::encoderWeight);
  rows.weights.tail(keyed.keyWeights.size()) = keyed.keyWeights;
  return rows;
}

void Draft::dropPhrases() {
  lexis.phrases.clear();
  phraseVectors.resize(wordVectors.rows(), 0);
  tensors = {};
}

void inheritPhrases(Draft& draft, Draft base) {
  StringMap<uint32_t> ids;
  for (const Word& word : draft.lexis.words) ids.emplace(word.text, static_cast<uint32_t>(ids.size()));
  std::vector<uint32_t> kept;
  for (uint32_t word = 0; word < base.lexis.words.size(); ++word) {
    if (ids.contains(base.lexis.words[word].text)) kept.push_back(word);
  }
  base.selectWords(kept);
  draft.lexis.phrases = std::move(base.lexis.phrases);
  for (ListedPhrase& listed : draft.lexis.phrases) {
    for (uint32_t* word : {&listed.phrase.dependent, &listed.phrase.head})
      *word = ids[base.lexis.words[*word].text];
  }
}

void Draft::learnPhrases(const MatrixView& vectors) {
  const auto distanceFromSum = [&](uint32_t i) {
    const Phrase& phrase = lexis.phrases[i].phrase;
    return 1 - (wordVectors.col(phrase.dependent) + wordVectors.col(phrase.head))
                   .normalized()
                   .dot(vectors.col(i));
  };
  const auto trustOf = [this](uint32_t i) {
    const float count = evidenceFor(lexis.phrases[i]);
    return count / (count + kHalfTrustedCount);
  };
  const auto demandFor = [this](uint32_t i) {
    const ListedPhrase& listed = lexis.phrases[i];
    const float ofType = listed.phrase.type <= PhraseType::VerbObject ? 1 : kAppealOfOtherType;
    return std::pow(evidenceFor(listed), kPowerOfEvidence) * (listed.inDictionary ? 2 : ofType) *
           appealOf(lexis.words[listed.phrase.dependent]) * appealOf(lexis.words[listed.phrase.head]);
  };
  std::vector<Scored> order;
  for (uint32_t i = 0; i < lexis.phrases.size(); ++i)
    order.push_back({i, demandFor(i) * trustOf(i) * std::pow(distanceFromSum(i), 2.0F)});
  keepBest(order, order.size());
  const size_t learned = std::min(kMostLearnedPhrases, order.size());
  phraseVectors.resize(vectors.rows(), static_cast<Index>(learned));
  std::vector<ListedPhrase> phrases;
  for (const auto& [i, usefulness] : order) {
    if (phrases.size() < learned) phraseVectors.col(std::ssize(phrases)) = vectors.col(i);
    phrases.push_back(lexis.phrases[i]);
    phrases.back().demand = demandFor(i);
  }
  lexis.phrases = std::move(phrases);
}

}  // namespace kenning
