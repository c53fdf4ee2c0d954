#include "distil/phrases.h"

#include "stages/tensor_stage.h"

namespace kenning {
namespace {

/// Enough for tensors as small as these.
constexpr size_t kMostPhrasesOfType = 4000;

/// The text's phrase, if that is all of it but for function words.
std::optional<Phrase> onlyPhrase(const Reading& reading, const Vocabulary& vocabulary) {
  std::optional<Phrase> phrase;
  for (uint32_t token = 0; token < reading.tokens.size(); ++token) {
    const uint32_t word = reading.words[token];
    if (word == kNone) return std::nullopt;
    if (reading.tokens[token].head == kNone || vocabulary.is(word, Vocabulary::kFunctionWord)) continue;
    const auto type = reading.typeAt(token);
    if (!type || phrase) return std::nullopt;
    phrase = {*type, word, reading.words[reading.tokens[token].head]};
  }
  return phrase;
}

void trainOnTexts(Draft& draft, const ShortTexts& shortTexts, const DraftReader& reader,
                  const Targets& targets, const Recipe& recipe) {
  Lexis taught{.words = draft.lexis.words};
  std::vector<Index> columns;
  std::array<size_t, kPhraseTypeCount> counts{};
  Reading reading;
  for (const auto& [text, column] : shortTexts) {
    reader.trees().readTree(text, {}, reading);
    const auto phrase = onlyPhrase(reading, reader.vocabulary());
    if (!phrase || ++counts[static_cast<size_t>(phrase->type)] > kMostPhrasesOfType) continue;
    taught.phrases.push_back({*phrase, 1, text});
    columns.push_back(column);
  }
  const auto composed =
      Eigen::seqN(0, std::min<Index>(recipe.encoder.tensorDimensions, draft.wordVectors.rows()));
  Space space{Matrix(composed.size(), draft.wordVectors.cols() + std::ssize(columns)),
              draft.wordVectors.cols()};
  space.vectors << draft.wordVectors.topRows(composed.size()),
      targets.vectors(composed, columns).cast<float>();
  normalizeColumns(space.vectors);
  std::ranges::transform(trainTensors(space, taught, recipe.tensors, recipe.seed), draft.tensors.begin(),
                         &TrainedTensor::weights);
}

}  // namespace

void learnPhrases(Draft& draft, const ShortTexts& shortTexts, const DraftReader& reader,
                  const Targets& targets, const Recipe& recipe) {
  std::vector<std::string> texts;
  for (const ListedPhrase& listed : draft.lexis.phrases) texts.push_back(listed.text);
  std::vector<ListedPhrase> learned;
  std::vector<ListedPhrase> others;
  std::vector<Index> columns;
  reader.forEachText(texts, [&](size_t phrase, const Terms& terms) {
    const auto found = shortTexts.find(formsOf(terms));
    (found == shortTexts.end() ? others : learned).push_back(draft.lexis.phrases[phrase]);
    if (found != shortTexts.end()) columns.push_back(found->second);
  });
  draft.phraseVectors = targets.vectors(Eigen::placeholders::all, columns).cast<float>();
  draft.lexis.phrases = std::move(learned);
  draft.lexis.phrases.append_range(others);
  trainOnTexts(draft, shortTexts, reader, targets, recipe);
}

}  // namespace kenning
