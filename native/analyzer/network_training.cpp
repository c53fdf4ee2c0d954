#include "analyzer/network_training.h"

#include <map>

#include "analyzer/fragments.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "kenning/error.h"
#include "text/tree_decoder.h"

namespace kenning {
namespace {

constexpr size_t kBatchTokens = 320;
constexpr size_t kBatchesInStep = 2;
constexpr float kPeakRate = 0.005F;
constexpr float kWeightDecay = 0.02F;
constexpr float kParsedPerTreebankToken = 1.0F;
constexpr float kParsedFragmentShare = 8;

/// The commonest tag of a verb that is written as its lemma.
uint8_t baseVerbTag(std::span<const Tokens> treebank) {
  std::array<int, 256> counts{};
  for (const Tokens& sentence : treebank) {
    for (const Token& token : sentence)
      counts[token.fineTag] += token.tag == Tag::Verb && token.form == token.lemma ? 1 : 0;
  }
  return static_cast<uint8_t>(std::ranges::max_element(counts) - counts.begin());
}

/// Draws an epoch's sentences and fragments, with features hidden at random, and batches them by length.
class EpochMaker {
 public:
  EpochMaker(const NetworkTraining& training, const Lexicon& lexicon, const StringTable& commonWords,
             Random& random)
      : training_(training),
        lexicon_(lexicon),
        commonWords_(commonWords),
        random_(random),
        baseVerbTag_(baseVerbTag(training.treebank)) {}

  std::vector<SentenceBatch> make() {
    byLength_.clear();
    float tokens = 0;
    for (const Tokens& sentence : training_.treebank) {
      tokens += static_cast<float>(sentence.size());
      add(sentence, training_.hiddenCase);
    }
    addFragments(training_.treebank, tokens * training_.fragmentTries);
    for (float left = tokens * kParsedPerTreebankToken; left > 0 && !training_.parsed.empty();) {
      const Tokens& sentence = training_.parsed[random_.below(training_.parsed.size())];
      left -= static_cast<float>(sentence.size());
      add(sentence, training_.hiddenCase);
    }
    addFragments(training_.parsed, kParsedFragmentShare * tokens * training_.fragmentTries);
    return batches();
  }

 private:
  using Example = std::vector<LabelledToken>;

  void addFragments(std::span<const Tokens> sentences, float tries) {
    for (auto left = sentences.empty() ? 0 : static_cast<size_t>(tries); left > 0; --left) {
      add(cutFragment(sentences[random_.below(sentences.size())], baseVerbTag_, random_), 0.85F);
    }
  }

  void add(const Tokens& sentence, float hiddenCase) {
    if (sentence.empty() || sentence.size() > TreeDecoder::kMaxLength) return;
    const bool hideCase = random_.chance(hiddenCase);
    Example& example = byLength_[sentence.size()].emplace_back();
    for (const Token& token : sentence) {
      Features features = featuresOf(token, lexicon_, commonWords_);
      if (hideCase) features.rows[Features::kShape] = Features::shapeRow(Capitals::Ignored, token.makeup);
      const bool common = features.rows[Features::kWord] != Features::kAbsent;
      if (random_.chance(0.05F)) features.rows[Features::kWord] = Features::kAbsent;
      if (!common && random_.chance(0.05F)) {
        std::fill(&features.rows[Features::kContext], &features.rows[Features::kSuffix], Features::kAbsent);
      }
      const bool root = token.head == kNone;
      example.push_back({features, token.fineTag, root ? training_.rootLabel : token.label,
                         static_cast<uint8_t>(root ? example.size() : token.head)});
    }
  }

  std::vector<SentenceBatch> batches() {
    std::vector<SentenceBatch> batches;
    for (auto& [length, examples] : byLength_) {
      random_.shuffle(examples);
      const size_t count =
          std::min(examples.size(), (examples.size() * length + kBatchTokens - 1) / kBatchTokens);
      for (size_t i = 0; i < count; ++i) {
        const size_t first = i * examples.size() / count;
        const size_t last = (i + 1) * examples.size() / count;
        SentenceBatch& batch = batches.emplace_back(SentenceBatch{static_cast<Index>(last - first), {}});
        for (size_t position = 0; position < length; ++position) {
          for (size_t example = first; example < last; ++example)
            batch.tokens.push_back(examples[example][position]);
        }
      }
    }
    random_.shuffle(batches);
    return batches;
  }

  const NetworkTraining& training_;
  const Lexicon& lexicon_;
  const StringTable& commonWords_;
  Random& random_;
  uint8_t baseVerbTag_;
  std::map<size_t, std::vector<Example>> byLength_;
};

}  // namespace

void trainNetwork(const NetworkTraining& training, const Lexicon& lexicon, const StringTable& commonWords,
                  NetworkWeights& weights, Random& random) {
  Progress progress(training.name);
  EpochMaker epochs(training, lexicon, commonWords, random);
  std::array<NetworkWeights, kBatchesInStep> gradients{NetworkWeights(weights.shape),
                                                       NetworkWeights(weights.shape)};
  constexpr size_t kSliceSize = 16384;  // Small enough that an update's several passes stay in the cache.
  const auto size = static_cast<size_t>(weights.all.size());
  std::vector<Adam> optimizers;
  for (size_t at = 0; at < size; at += kSliceSize) optimizers.emplace_back(std::min(kSliceSize, size - at));

  for (uint32_t epoch = 0; epoch < training.epochs; ++epoch) {
    const std::vector<SentenceBatch> batches = epochs.make();
    for (size_t first = 0; first < batches.size(); first += kBatchesInStep) {
      const uint64_t seed = random.next();
      tbb::parallel_for(first, std::min(batches.size(), first + kBatchesInStep), [&](size_t i) {
        Random dropout(seed, i);
        weights.addGradient(batches[i], training.dropout, dropout, gradients[i - first]);
      });
      const float done =
          (static_cast<float>(epoch) + static_cast<float>(first + 1) / static_cast<float>(batches.size())) /
          static_cast<float>(training.epochs);
      const float rate = kPeakRate * std::min({done / 0.02F, 1.0F, 1.5F * (1 - done)});
      forEachRun(size, kSliceSize, [&](size_t begin, size_t end) {
        const auto slice = [&](NetworkWeights& of) {
          return of.all.segment(static_cast<Index>(begin), static_cast<Index>(end - begin));
        };
        slice(gradients[0]) += slice(gradients[1]);
        optimizers[begin / kSliceSize].step(slice(weights), slice(gradients[0]), rate, kWeightDecay);
        for (NetworkWeights& gradient : gradients) slice(gradient).setZero();
      });
      progress.update(done);
    }
  }
  if (!weights.all.allFinite())
    throw Error(errors::kDiverged, "the parser's training diverged. Try another --seed");
}

}  // namespace kenning
