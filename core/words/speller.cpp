#include "words/speller.h"

#include <array>

namespace kenning {
namespace {

constexpr size_t kShortestTypo = 3;
constexpr size_t kLongestTypo = 24;
constexpr float kClearMargin = 4;

/// The least likelihood to accept, by length from `kShortestTypo`: a short string is near some word by
/// chance.
constexpr std::array<float, 5> kLeastLikelihood = {1 / 150.0F, 1 / 4e3F, 1 / 3e4F, 1 / 15e4F, 1 / 1e6F};

bool isVowel(char letter) { return std::string_view("aeiouy").find(letter) != std::string_view::npos; }

/// A polynomial hash, from which that of any edit follows in a few steps.
constexpr uint64_t kBase = 0x9E3779B97F4A7C15U;

uint64_t extend(uint64_t hash, std::string_view letters) {
  for (const char letter : letters) hash = (hash + static_cast<uint8_t>(letter)) * kBase;
  return hash;
}

// A Bloom filter, with a string's two bits in one word.
constexpr unsigned kFilterBits = 15;
size_t filterWord(uint64_t hash) { return static_cast<size_t>(hash >> (64 - kFilterBits)); }
uint64_t filterMask(uint64_t hash) {
  return uint64_t{1} << (hash >> 40U & 63U) | uint64_t{1} << (hash >> 34U & 63U);
}

/// Holds the vocabulary's spellings, and the regular inflections of its commoner words.
std::vector<uint64_t> filterOf(const Vocabulary& vocabulary) {
  constexpr uint32_t kInflectedWords = 20'000;
  std::vector<uint64_t> filter(size_t{1} << kFilterBits);
  const auto add = [&filter](uint64_t hash) { filter[filterWord(hash)] |= filterMask(hash); };
  for (const std::string_view alias : vocabulary.aliases().all()) add(extend(0, alias));
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    const std::string_view lemma = vocabulary.lemma(word);
    const uint64_t whole = extend(0, lemma);
    add(whole);
    for (const auto& [strip, append] :
         word < kInflectedWords ? vocabulary.regularRules() : std::span<const Lemmatizer::Rule>()) {
      if (lemma.ends_with(append))
        add(extend(append.empty() ? whole : extend(0, lemma.substr(0, lemma.size() - append.size())), strip));
    }
  }
  return filter;
}

/// Calls `visit(candidate, odds)` for each string that passes the filter and that one slip turns into
/// `typed`.
template <class Visit>
void forEachSource(std::string_view typed, std::span<const uint64_t> filter, const Visit& visit) {
  std::array<uint64_t, kLongestTypo + 1> tails{};   // The hash of the letters from each place on,
  std::array<uint64_t, kLongestTypo + 1> shifts{};  // and what they multiply the hash before them by.
  shifts[typed.size()] = 1;
  for (size_t at = typed.size(); at-- > 0;) {
    shifts[at] = shifts[at + 1] * kBase;
    tails[at] = tails[at + 1] + static_cast<uint8_t>(typed[at]) * shifts[at];
  }
  uint64_t head = 0;
  for (size_t at = 0; at <= typed.size(); head = extend(head, typed.substr(at++, 1))) {
    const char before = at > 0 ? typed[at - 1] : '\0';
    const auto passes = [&](size_t removed, std::string_view inserted) {
      const uint64_t hash = extend(head, inserted) * shifts[at + removed] + tails[at + removed];
      return (~filter[filterWord(hash)] & filterMask(hash)) == 0;
    };
    const auto offer = [&](size_t removed, std::string_view inserted, float odds) {
      visit(std::string(typed).replace(at, removed, inserted), at == 0 ? odds / 10 : odds);
    };
    const bool inside = at < typed.size();
    for (const char& letter : std::string_view("abcdefghijklmnopqrstuvwxyz")) {
      if (passes(0, {&letter, 1})) offer(0, {&letter, 1}, letter == before ? 1.0F : 0.5F);
      if (inside && passes(1, {&letter, 1}))
        offer(1, {&letter, 1}, isVowel(letter) && isVowel(typed[at]) ? 0.3F : 0.04F);
    }
    if (inside && passes(1, "")) offer(1, "", typed[at] == before ? 1.0F : 0.1F);
    if (at + 1 >= typed.size()) continue;
    if (const std::string swapped{typed[at + 1], typed[at]}; passes(2, swapped)) offer(2, swapped, 1.0F);
  }
}

}  // namespace

std::optional<std::string> Speller::correct(std::string_view form) const {
  if (form.size() < kShortestTypo || form.size() > kLongestTypo ||
      !std::ranges::all_of(form, [](char letter) { return letter >= 'a' && letter <= 'z'; }) ||
      lexicon_->contains(form) || rareWords_.contains(form)) {
    return std::nullopt;
  }
  std::call_once(filterMade_, [this] { filter_ = filterOf(*vocabulary_); });
  std::string best;
  uint32_t bestWord = kNone;
  float bestLikelihood = 0;
  float runnerUp = 0;
  forEachSource(form, filter_, [&](const std::string& candidate, float odds) {
    if (!lexicon_->contains(candidate) && vocabulary_->find(candidate) == kNone) return;
    const uint32_t word = vocabulary_->findForm(candidate);
    if (word == kNone || vocabulary_->is(word, Vocabulary::kOffensive)) return;
    const float likelihood = odds / (static_cast<float>(word) + 50);  // Zipf's law, from the word's rank.
    if (word != bestWord) runnerUp = std::max(runnerUp, std::min(likelihood, bestLikelihood));
    if (likelihood > bestLikelihood)
      std::tie(best, bestWord, bestLikelihood) = std::tie(candidate, word, likelihood);
  });
  const float least = kLeastLikelihood[std::min(form.size() - kShortestTypo, kLeastLikelihood.size() - 1)];
  if (bestLikelihood < least || bestLikelihood < kClearMargin * runnerUp) return std::nullopt;
  return best;
}

}  // namespace kenning
