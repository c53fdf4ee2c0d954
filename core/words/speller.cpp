#include "words/speller.h"

#include <array>

#include "text/joined_text.h"

namespace kenning {
namespace {

constexpr size_t kShortestTypo = 3;
constexpr size_t kLongestTypo = 24;
constexpr float kClearMargin = 2;

/// The least likelihood to accept, by length from `kShortestTypo`: a short string is near some word by
/// chance.
constexpr std::array<float, 5> kLeastLikelihood = {1 / 150.0F, 1 / 8e3F, 1 / 3e4F, 1 / 15e4F, 1 / 1e6F};

// The odds of each slip, against 1 for a swap, or a letter that is wrongly doubled or single.
constexpr float kOddsOfOmission = 0.5F;
constexpr float kOddsByEar = 0.3F;  ///< A wrong vowel is one such.
constexpr float kOddsOfStrayLetter = 0.1F;
constexpr float kOddsOfWrongLetter = 0.04F;

/// Spellings by ear: what is typed, and what is meant.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kSoundAlikes = {{
    {"ite", "ight"},
    {"ate", "eight"},
    {"f", "ph"},
    {"ff", "gh"},
    {"uff", "ough"},
    {"oo", "ough"},
    {"k", "c"},
    {"k", "ch"},
    {"s", "c"},
    {"c", "s"},
    {"z", "s"},
    {"j", "g"},
    {"shun", "tion"},
    {"sh", "ti"},
    {"kw", "qu"},
    {"ks", "x"},
}};

/// The words whose beginnings are taken to be half-typed, and that have inflections in the filter.
constexpr uint32_t kEverydayWords = 30'000;

/// By a word's length from 2, the rank that it must be within to be found inside another. Short words are in
/// any string by chance.
constexpr std::array<uint32_t, 3> kRarestPart = {3500, 8000, kEverydayWords};

/// Words that share a beginning this long are of one family, so it may be completed to any of them.
constexpr size_t kLongBeginning = 8;

/// Two joined words are likelier than a slip if both are within this rank, and the slip is not of the
/// commonest.
constexpr uint32_t kRarestPartBesideSlip = 6000;
constexpr size_t kMostParts = 4;

bool isPlainWord(std::string_view form) {
  return form.size() >= kShortestTypo && form.size() <= kLongestTypo &&
         std::ranges::all_of(form, isSmallLetter);
}

/// A polynomial hash, from which that of any edit follows in a few steps.
constexpr uint64_t kBase = 0x9E3779B97F4A7C15U;

uint64_t extend(uint64_t hash, std::string_view letters) {
  for (const char letter : letters) hash = (hash + static_cast<uint8_t>(letter)) * kBase;
  return hash;
}

// A Bloom filter, with a string's three bits in one word.
constexpr unsigned kFilterBits = 15;
size_t filterWord(uint64_t hash) { return static_cast<size_t>(hash >> (64 - kFilterBits)); }
uint64_t filterMask(uint64_t hash) {
  const auto bitAt = [hash](unsigned shift) { return uint64_t{1} << (hash >> shift & 63U); };
  return bitAt(43) | bitAt(37) | bitAt(31);
}

constexpr size_t kBuckets = 1024;

/// Words that start with the same three letters share a bucket.
size_t bucketOfBeginning(std::string_view word) {
  return (extend(0, word.substr(0, kShortestTypo)) >> 32U) % kBuckets;
}

/// An ending that starts with a consonant is "s", or follows a vowel as in "used", or doubles the last
/// letter.
bool mayFollow(std::string_view ending, char last) {
  return ending.empty() || ending == "s" || isVowel(ending[0]) || isVowel(last) || ending[0] == last;
}

/// Holds the vocabulary's spellings, and the regular inflections of its commoner words.
std::vector<uint64_t> filterOf(const Vocabulary& vocabulary) {
  std::vector<uint64_t> filter(size_t{1} << kFilterBits);
  const auto add = [&filter](uint64_t hash) { filter[filterWord(hash)] |= filterMask(hash); };
  for (const std::string_view alias : vocabulary.aliases().all()) add(extend(0, alias));
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    const std::string_view lemma = vocabulary.lemma(word);
    const uint64_t whole = extend(0, lemma);
    add(whole);
    for (const auto& [strip, append] :
         word < kEverydayWords ? vocabulary.regularRules() : std::span<const Lemmatizer::Rule>()) {
      if (append.empty() ? !lemma.empty() && mayFollow(strip, lemma.back()) : lemma.ends_with(append))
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
      visit(JoinedText(typed.substr(0, at), inserted, typed.substr(at + removed)),
            at == 0 ? odds / 10 : odds);
    };
    const bool inside = at < typed.size();
    for (const char& letter : std::string_view("abcdefghijklmnopqrstuvwxyz")) {
      if (passes(0, {&letter, 1})) offer(0, {&letter, 1}, letter == before ? 1.0F : kOddsOfOmission);
      if (inside && passes(1, {&letter, 1}))
        offer(1, {&letter, 1}, isVowel(letter) && isVowel(typed[at]) ? kOddsByEar : kOddsOfWrongLetter);
    }
    if (inside && passes(1, "")) offer(1, "", typed[at] == before ? 1.0F : kOddsOfStrayLetter);
    for (const auto& [heard, meant] : kSoundAlikes) {
      if (inside && typed[at] == heard[0] && typed.substr(at).starts_with(heard) &&
          passes(heard.size(), meant))
        offer(heard.size(), meant, kOddsByEar);
    }
    if (at + 1 >= typed.size()) continue;
    if (const std::string swapped{typed[at + 1], typed[at]}; passes(2, swapped)) offer(2, swapped, 1.0F);
  }
}

}  // namespace

std::optional<Speller::Correction> Speller::likeliest(std::string_view form) const {
  std::call_once(prepared_, [this] {
    filter_ = filterOf(*vocabulary_);
    byBeginning_.resize(kBuckets);
    for (uint32_t word = 0; word < std::min(kEverydayWords, vocabulary_->size()); ++word)
      byBeginning_[bucketOfBeginning(vocabulary_->lemma(word))].push_back(word);
  });
  Correction best;
  float bestLikelihood = 0;
  float runnerUp = 0;
  forEachSource(form, filter_, [&](std::string_view candidate, float odds) {
    // The rules inflect any word in every way, and the lexicon tells which ways are real.
    if (!lexicon_->empty() && !lexicon_->contains(candidate) && vocabulary_->find(candidate) == kNone) return;
    const uint32_t word = vocabulary_->findForm(candidate);
    if (word == kNone || vocabulary_->is(word, Vocabulary::kOffensive) ||
        vocabulary_->isDoubtful(candidate, word))
      return;
    const float likelihood = odds / (static_cast<float>(word) + 50);  // Zipf's law, from the word's rank.
    if (word != best.word) runnerUp = std::max(runnerUp, std::min(likelihood, bestLikelihood));
    if (likelihood <= bestLikelihood) return;
    best = {std::string(candidate), word, odds};
    bestLikelihood = likelihood;
  });
  const float least = kLeastLikelihood[std::min(form.size() - kShortestTypo, kLeastLikelihood.size() - 1)];
  if (bestLikelihood < least || bestLikelihood < kClearMargin * runnerUp) return std::nullopt;
  return best;
}

bool Speller::isHalfTyped(std::string_view form, uint32_t otherThan) const {
  return std::ranges::any_of(byBeginning_[bucketOfBeginning(form)], [&](uint32_t word) {
    const std::string_view lemma = vocabulary_->lemma(word);
    const auto shared = static_cast<size_t>(std::ranges::mismatch(form, lemma).in1 - form.begin());
    if ((shared < form.size() && shared + 1 < lemma.size()) || lemma == vocabulary_->lemma(otherThan))
      return false;
    return shared == form.size() || std::ranges::any_of(vocabulary_->regularRules(), [&](const auto& rule) {
             if (!lemma.ends_with(rule.append)) return false;
             const std::string inflected = std::string(lemma.substr(0, lemma.size() - rule.append.size())) +=
                 rule.strip;
             return inflected.starts_with(form) && (lexicon_->contains(inflected) || rule.strip == "ing");
           });
  });
}

std::optional<Speller::Correction> Speller::correct(std::string_view form) const {
  if (!isPlainWord(form) || lexicon_->contains(form) || rareWords_.contains(form)) return std::nullopt;
  std::optional<Correction> best = likeliest(form);
  if (!best) return std::nullopt;
  Parts parts;
  const bool joined = best->odds < 1 && findParts(form, kRarestPartBesideSlip, parts) && parts.size() == 2;
  const bool completes = form.size() >= kLongBeginning && best->text.starts_with(form);
  if (joined || (!completes && isHalfTyped(form, best->word))) return std::nullopt;
  return best;
}

bool Speller::findParts(std::string_view rest, uint32_t rarest, Parts& parts) const {
  const auto isPart = [&](std::string_view form, uint32_t word) {
    const bool debris =
        vocabulary_->is(word, Vocabulary::kUnlisted) && !vocabulary_->is(word, Vocabulary::kFunctionWord);
    return word < std::min(rarest, kRarestPart[std::min(form.size() - 2, kRarestPart.size() - 1)]) && !debris;
  };
  if (!parts.empty()) {
    const uint32_t word = vocabulary_->findForm(rest);
    if (isPart(rest, word) && !vocabulary_->isDoubtful(rest, word)) {
      parts.push_back({rest, word});
      return true;
    }
  }
  // Only the last part may have two letters, as in "signin". The longest first part is the likeliest.
  for (size_t cut = rest.size() - 2; cut >= 3 && parts.size() + 2 <= kMostParts; --cut) {
    const uint32_t word = vocabulary_->find(rest.substr(0, cut));
    if (!isPart(rest.substr(0, cut), word)) continue;
    parts.push_back({rest.substr(0, cut), word});
    if (findParts(rest.substr(cut), rarest, parts)) return true;
    parts.pop_back();
  }
  return false;
}

Speller::Parts Speller::wordsIn(std::string_view form) const {
  Parts parts;
  if (isPlainWord(form)) findParts(form, kEverydayWords, parts);
  return parts;
}

}  // namespace kenning
