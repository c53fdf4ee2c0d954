#include "adapt/adapt_base.h"

#include <fmt/format.h>

#include <numeric>

#include "adapt/fine_tune.h"
#include "adapt/new_words.h"

namespace kenning {
namespace {

constexpr size_t kTierOfFourBits = 1;
constexpr size_t kGeneralTexts = 2000;

TierSizes tiersOf(const VectorTable& table) {
  TierSizes tiers{};
  for (size_t row = 0; row < table.size(); ++row)
    ++tiers[static_cast<size_t>(std::ranges::find(VectorTable::kTierBits, table.bitsOf(row)) -
                                VectorTable::kTierBits.begin())];
  return tiers;
}

}  // namespace

std::vector<std::string> generalTexts(const Engine& base, size_t count, Random random) {
  constexpr uint32_t kLongestText = 5;
  constexpr uint32_t kOneInNegated = 6;
  // Zipf's law, flattened over the first ranks, which are function words.
  constexpr float kFlatRanks = 30;
  const Vocabulary& vocabulary = base.vocabulary;
  const float range = std::log1p(static_cast<float>(vocabulary.size() - 1) / kFlatRanks);
  std::vector<std::string> texts(count);
  for (std::string& text : texts) {
    for (uint32_t words = 1 + random.below(kLongestText); words > 0; --words) {
      if (random.below(kOneInNegated * kLongestText / 2) == 0) text += "not ";
      text.append(
          vocabulary.lemma(static_cast<uint32_t>(kFlatRanks * std::expm1(range * random.uniform())))) += ' ';
    }
  }
  return texts;
}

Adapted::Adapted(const Engine& base)
    : draft(Draft::fromModel(base)),
      layout{tiersOf(base.dense.wordVectors), tiersOf(base.dense.phraseVectors),
             base.encoder ? tiersOf(base.encoder->keyVectors) : TierSizes()} {}

void Adapted::promote(const std::vector<bool>& words) {
  const TierSizes before = layout.words;
  const size_t fine = before[0] + before[kTierOfFourBits];
  const size_t stored = std::reduce(before.begin(), before.end());
  std::vector<uint32_t> order(words.size());
  std::ranges::iota(order, 0);
  std::stable_partition(order.begin() + static_cast<ptrdiff_t>(fine), order.end(),
                        [&words](uint32_t word) { return words[word]; });
  for (size_t word = fine; word < words.size(); ++word) {
    if (!words[word]) continue;
    ++layout.words[kTierOfFourBits];
    if (word < stored) --layout.words[tierOf(before, word)];
  }
  draft.selectWords(order);
}

Adapted adaptBase(const AdaptInputs& inputs, std::vector<Outcome>& outcomes) {
  const std::vector<std::string> heldBack =
      generalTexts(inputs.base, kGeneralTexts, Random(inputs.recipe.seed));
  const Trial english = neighborsTrial(
      fmt::format("the share of the base's ten nearest that {} texts of common words keep", kGeneralTexts),
      heldBack, embedAll(inputs.base, heldBack));
  Adapted adapted(inputs.base);
  addNewWords(adapted, inputs, outcomes);
  if (inputs.teachers != nullptr) learnFromTeachers(adapted, inputs, outcomes);
  if (inputs.examples != nullptr) learnFromExamples(adapted, inputs, outcomes);
  outcomes.push_back(
      {"General English", english.name, 1, english.measure(*adapted.model(inputs.analyzerFile)), true});
  return adapted;
}

}  // namespace kenning
