#include "distil/own_encoder.h"

#include <fmt/format.h>

#include "distil/lessons.h"

namespace kenning {
namespace {

/// A phrase's own vector is noisy, so its target is partly the sum of its words.
constexpr float kShareOfOwnVector = 0.25F;

/// Sentences are trained only to stay as they were, so they need only be no worse, within this.
constexpr double kNoiseOfTrial = 0.003;

/// For the recipe's record and the keys, beyond what is counted.
constexpr uint64_t kSpareBytes = 4096;

uint64_t bytesOfEncoder(const EncoderShape& shape, size_t words) {
  ContainerWriter out;
  EncoderWeights(shape).write(out);
  return out.finish().size() + words + kSpareBytes;
}

}  // namespace

std::optional<Layout> trainOwnEncoder(Draft& original, const CorpusPhrases& phrases,
                                      const Container& analyzerFile, const PackSettings& settings,
                                      const Recipe& recipe, std::vector<Outcome>& outcomes) {
  EncoderShape shape = recipe.encoder;
  shape.dimensions = static_cast<uint32_t>(original.wordVectors.rows());
  const uint64_t bytes = bytesOfEncoder(shape, original.lexis.words.size());
  // In a small model, the room is worth more to the words.
  constexpr uint64_t kLeastTimesEncoder = 10;
  if (shape.dimensions % kWidthMultiple != 0 || settings.size < kLeastTimesEncoder * bytes)
    return std::nullopt;
  Draft draft = original;
  Layout layout =
      cutToSize(draft, analyzerFile, {settings.size - bytes, settings.keep, settings.leadingWords});
  const Engine sum(writeModel(draft, layout, analyzerFile));
  const Index dimensions = shape.dimensions = static_cast<uint32_t>(sum.dense.dimensions);
  Matrix own = phrases.vectors.topRows(dimensions);
  normalizeColumns(own);

  Random random(recipe.seed);
  draft.encoder = {{std::string(keys::kUnknown)},
                   Matrix::Zero(dimensions, 1),
                   Vector::Zero(1),
                   Vector::Ones(dimensions),
                   EncoderWeights::start(shape, random)};
  layout.keys = {1};
  // The inverse of softplus, so that the encoder starts as the weighted sum.
  for (Word& word : draft.lexis.words) word.encoderWeight = std::log(std::expm1(word.weight));
  const Split split(phrases.texts.size(), recipe.seed);
  std::vector<std::string> texts = selectTexts(phrases.texts, split.rest);
  const Split sentences(phrases.sentences.size(), recipe.seed);
  std::ranges::move(selectTexts(phrases.sentences, sentences.rest), std::back_inserter(texts));
  Matrix targets = embedAll(sum, texts);
  targets.leftCols(std::ssize(split.rest)) +=
      kShareOfOwnVector / (1 - kShareOfOwnVector) * own(Eigen::placeholders::all, split.rest);
  normalizeColumns(targets);
  const Analyzer analyzer(analyzerFile);
  LessonWriter writer(draft, analyzer);
  writer.append(texts);
  writer.lessons.targets = targets.cast<Eigen::half>();
  writer.lessons.fixedRows.assign(draft.lexis.words.size() + 1, true);
  trainEncoder(draft, draft.encoderRows(), layout, writer.lessons, recipe.encoder, recipe.seed);

  const std::vector<std::string> heldBack = selectTexts(phrases.texts, split.heldBack);
  const auto measure = [&](const Engine& model) {
    return meanReciprocalRank(embedAll(model, heldBack), own(Eigen::placeholders::all, split.heldBack));
  };
  const Engine encoded(writeModel(draft, layout, analyzerFile));
  const Trial halves = halvesTrial(selectTexts(phrases.sentences, sentences.heldBack));
  std::array results = {
      Outcome{"The encoder, on phrases",
              fmt::format("finding the own vector of each of {} held-back phrases", heldBack.size()),
              measure(sum), measure(encoded)},
      Outcome{"The encoder, on sentences", halves.name, halves.measure(sum), halves.measure(encoded)}};
  const bool isBetter =
      results[0].after > results[0].before && results[1].after >= results[1].before - kNoiseOfTrial;
  for (Outcome& result : results) outcomes.emplace_back(std::move(result)).isKept = isBetter;
  if (!isBetter) return std::nullopt;
  original = std::move(draft);
  return layout;
}

}  // namespace kenning
