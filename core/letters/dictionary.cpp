#include "letters/dictionary.h"

#include <numeric>

#include "letters/typed_words.h"

namespace kenning {
namespace {

constexpr float kLikenessOfInflection = 0.92F;
constexpr float kLikenessOfSlip = 0.8F;  ///< For each slip.

/// A beginning is this like its word at the first letter, and nearly an inflection at the last.
constexpr float kLikenessOfFirstLetter = 0.6F;

/// Words of one family share this many letters, and have this cosine: "content" is no kin of "contest".
constexpr size_t kShortestSharedStem = 4;
constexpr float kLeastCosineInFamily = 0.45F;
constexpr float kLikenessOfFamily = 0.85F;

constexpr size_t kShortestWithSlip = 4;
constexpr size_t kShortestWithTwoSlips = 8;

/// Letters are told apart by their low bits.
constexpr size_t kLetterCodes = 32;
size_t codeOf(char letter) { return static_cast<uint8_t>(letter) % kLetterCodes; }
size_t bucketOf(char first, char second) { return codeOf(first) * kLetterCodes + codeOf(second); }
size_t bucketOf(std::string_view form) { return bucketOf(form[0], form.size() > 1 ? form[1] : '\0'); }

uint32_t lettersOf(std::string_view form) {
  uint32_t letters = 0;
  for (const char letter : form) letters |= 1U << codeOf(letter);
  return letters;
}

uint32_t startOf(std::string_view form) {
  static_assert(kShortestSharedStem == sizeof(uint32_t));
  uint32_t start = 0;
  for (unsigned at = 0; const char letter : form.substr(0, kShortestSharedStem))
    start |= uint32_t{static_cast<uint8_t>(letter)} << 8 * at++;
  return start;
}

float likenessOfBeginning(size_t typed, size_t whole) {
  return std::lerp(kLikenessOfFirstLetter, kLikenessOfInflection,
                   static_cast<float>(typed) / static_cast<float>(whole));
}

struct Slips {
  size_t fromWhole;
  size_t fromBeginning;
};

/// How many letters must be added, dropped, changed or swapped to make `typed`. Above `most`, any such
/// number.
Slips countSlips(std::string_view typed, std::string_view word, size_t most) {
  std::array<std::array<uint8_t, TypedWords::kLongestForm + 1>, 3> rows;
  const size_t length = std::min(word.size(), typed.size() + most);
  std::iota(rows[0].begin(), rows[0].begin() + static_cast<ptrdiff_t>(length) + 1, 0);
  size_t least = 0;
  for (size_t i = 1; i <= typed.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    least = row[0] = static_cast<uint8_t>(i);
    for (size_t j = 1; j <= length; ++j) {
      int slips =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (typed[i - 1] == word[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
        slips = std::min(slips, rows[(i + 1) % 3][j - 2] + 1);
      least = std::min<size_t>(least, row[j] = static_cast<uint8_t>(slips));
    }
    if (least > most) return {least, least};
  }
  return {length == word.size() ? rows[typed.size() % 3][length] : most + 1, least};
}

}  // namespace

Dictionary::Dictionary(const Engine& engine) : engine_(&engine), byBeginning_(kLetterCodes * kLetterCodes) {}

uint32_t Dictionary::find(std::string_view form) const {
  const auto found = forms_.find(form);
  return found == forms_.end() ? kNone : static_cast<uint32_t>(found - forms_.begin());
}

uint32_t Dictionary::lemmaOf(std::string_view form) const {
  const uint32_t lemma = engine_->vocabulary.findForm(form);
  return lemma == kNone || engine_->vocabulary.isDoubtful(form, lemma) ? kNone : lemma;
}

uint32_t Dictionary::add(std::string_view form) {
  uint32_t word = find(form);
  if (word != kNone) return word;
  word = size();
  if (word == kMaxWords)
    throw Error(errors::kLimitExceeded, "the texts have more than 16 million distinct words");
  // Room comes first, so that running out of memory changes nothing.
  std::vector<Entry>& bucket = byBeginning_[bucketOf(form)];
  if (bucket.size() == bucket.capacity()) bucket.reserve(2 * bucket.size() + 1);
  if (lemmas_.size() == lemmas_.capacity()) lemmas_.reserve(2 * lemmas_.size() + 1);
  const uint32_t lemma = lemmaOf(form);
  forms_.emplace(form);
  bucket.push_back({lettersOf(form), startOf(form), lemma, word, static_cast<uint8_t>(form.size())});
  lemmas_.push_back(lemma);
  return word;
}

float Dictionary::likenessInFamily(std::string_view form, uint32_t lemma, uint32_t word) const {
  const std::string_view other = (*this)[word];
  const auto shared = static_cast<size_t>(std::ranges::mismatch(form, other).in1 - form.begin());
  const size_t longer = std::max(form.size(), other.size());
  if (shared < kShortestSharedStem || 2 * shared < longer || isDigit(form.back()) || isDigit(other.back()))
    return 0;
  const bool known = lemma != kNone && lemmas_[word] != kNone;
  const bool related = known ? engine_->dense.cosineOfWords(lemma, lemmas_[word]) >= kLeastCosineInFamily
                             : shared > kShortestSharedStem;
  return related ? kLikenessOfFamily * static_cast<float>(shared) / static_cast<float>(longer) : 0;
}

void Dictionary::findRelatives(std::string_view form, uint32_t lemma, float prefixWeight,
                               std::vector<Scored>& out) const {
  const uint32_t start = startOf(form);
  const uint32_t typedPart = startOf(std::string_view("\xFF\xFF\xFF\xFF").substr(0, form.size()));
  const size_t buckets = form.size() == 1 && prefixWeight > 0 ? kLetterCodes : 1;
  for (const std::vector<Entry>& bucket : std::span(byBeginning_).subspan(bucketOf(form), buckets)) {
    for (const Entry& entry : bucket) {
      // An inflection may change the third letter, as in "tried".
      const bool inflects = lemma != kNone && entry.lemma == lemma;
      if (!inflects && (entry.start & typedPart) != start) continue;
      const uint32_t word = entry.word;
      const std::string_view other = (*this)[word];
      if (other == form) continue;
      const float asBeginning =
          other.starts_with(form) ? prefixWeight * likenessOfBeginning(form.size(), other.size()) : 0;
      const float likeness = inflects ? kLikenessOfInflection
                                      : (asBeginning > 0 ? asBeginning : likenessInFamily(form, lemma, word));
      if (likeness > 0) out.push_back({word, likeness});
    }
  }
}

void Dictionary::findSlips(std::string_view form, bool halfTyped, std::vector<Scored>& out) const {
  if (form.size() < kShortestWithSlip || std::ranges::any_of(form, isDigit)) return;
  const size_t most = form.size() < kShortestWithTwoSlips ? 1 : 2;
  const uint32_t typed = lettersOf(form);
  const auto searchBucket = [&](size_t bucket) {
    for (const Entry& entry : byBeginning_[bucket]) {
      // Without branches, since none of these can be foreseen.
      const size_t lacking = std::max<size_t>(std::popcount(typed & ~entry.letters),
                                              form.size() - std::min<size_t>(form.size(), entry.length));
      const size_t extra = std::max<size_t>(std::popcount(entry.letters & ~typed),
                                            entry.length - std::min<size_t>(form.size(), entry.length));
      if (std::max(lacking, halfTyped ? 0 : extra) > most) continue;
      const uint32_t word = entry.word;
      const std::string_view other = (*this)[word];
      const auto [fromWhole, fromBeginning] = countSlips(form, other, most);
      if (fromWhole > 0 && fromWhole <= most) {
        out.push_back({word, fromWhole == 1 ? kLikenessOfSlip : kLikenessOfSlip * kLikenessOfSlip});
      } else if (halfTyped && fromBeginning == 1) {
        out.push_back({word, kLikenessOfSlip * likenessOfBeginning(form.size(), other.size() + 1)});
      }
    }
  };
  // The first letter is seldom wrong, unless it changed places with the second.
  for (size_t second = 0; second < kLetterCodes; ++second) searchBucket(bucketOf(form[0], '\0') + second);
  if (codeOf(form[0]) != codeOf(form[1])) searchBucket(bucketOf(form[1], form[0]));
}

}  // namespace kenning
