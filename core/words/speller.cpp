#include "words/speller.h"

#include <array>

namespace kenning {
namespace {

constexpr size_t kShortestTypo = 3;
constexpr size_t kLongestTypo = 24;
constexpr float kClearMargin = 4;

/// The least likelihood to accept, by length from `kShortestTypo`: a short string is near some word by chance.
constexpr std::array<float, 5> kLeastLikelihood = {1 / 150.0F, 1 / 4e3F, 1 / 3e4F, 1 / 15e4F, 1 / 1e6F};

bool isVowel(char letter) { return std::string_view("aeiouy").find(letter) != std::string_view::npos; }

/// Calls `visit(candidate, odds)` for each string that one slip turns into `typed`.
template <class Visit>
void forEachSource(std::string_view typed, const Visit& visit) {
  std::string candidate;
  for (size_t at = 0; at <= typed.size(); ++at) {
    const char before = at > 0 ? typed[at - 1] : '\0';
    const auto offer = [&](size_t removed, std::string_view inserted, float odds) {
      visit(candidate.assign(typed, 0, at).append(inserted).append(typed, at + removed), at == 0 ? odds / 10 : odds);
    };
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      offer(0, {&letter, 1}, letter == before ? 1.0F : 0.5F);
      if (at < typed.size() && letter != typed[at]) offer(1, {&letter, 1}, isVowel(letter) && isVowel(typed[at]) ? 0.3F : 0.04F);
    }
    if (at < typed.size()) offer(1, "", typed[at] == before ? 1.0F : 0.1F);
    if (at + 1 < typed.size()) offer(2, std::string{typed[at + 1], typed[at]}, 1.0F);
  }
}

}  // namespace

std::optional<std::string> Speller::correct(std::string_view form) const {
  if (form.size() < kShortestTypo || form.size() > kLongestTypo ||
      !std::ranges::all_of(form, [](char letter) { return letter >= 'a' && letter <= 'z'; }) ||
      lexicon_->contains(form) || rareWords_.contains(form)) {
    return std::nullopt;
  }
  std::string best;
  uint32_t bestWord = kNone;
  float bestLikelihood = 0;
  float runnerUp = 0;
  forEachSource(form, [&](const std::string& candidate, float odds) {
    if (!lexicon_->contains(candidate) && vocabulary_->find(candidate) == kNone) return;
    const uint32_t word = vocabulary_->findForm(candidate);
    if (word == kNone || vocabulary_->is(word, Vocabulary::kOffensive)) return;
    const float likelihood = odds / (static_cast<float>(word) + 50);  // Zipf's law, from the word's rank.
    if (word != bestWord) runnerUp = std::max(runnerUp, std::min(likelihood, bestLikelihood));
    if (likelihood > bestLikelihood) std::tie(best, bestWord, bestLikelihood) = std::tie(candidate, word, likelihood);
  });
  const float least = kLeastLikelihood[std::min(form.size() - kShortestTypo, kLeastLikelihood.size() - 1)];
  if (bestLikelihood < least || bestLikelihood < kClearMargin * runnerUp) return std::nullopt;
  return best;
}

}  // namespace kenning
