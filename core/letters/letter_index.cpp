#include "letters/letter_index.h"

#include <ranges>

namespace kenning {
namespace {

/// A few texts cannot show that "the" is common, so the model says so.
constexpr float kWeightOfFunctionWord = 0.3F;

/// Within 0.01 of the logarithm to base 2. It is quicker than the library's, and the same on every target.
float roughLog(float value) {
  constexpr int kFractionBits = 23;
  constexpr int kExponentBias = 127;
  constexpr float kBulge = 0.346F;
  const auto bits = std::bit_cast<int32_t>(value);
  const float fraction = static_cast<float>(bits % (1 << kFractionBits)) / (1 << kFractionBits);
  const int32_t exponent = bits / (1 << kFractionBits) - kExponentBias;
  return static_cast<float>(exponent) + fraction * (1 + kBulge * (1 - fraction));
}

}  // namespace

float LetterIndex::weightOf(float holders, uint32_t lemma) const {
  const float rarity = roughLog(1 + static_cast<float>(rows() - removed_ + 1) / (holders + 0.5F));
  return rarity * std::sqrt(rarity) *
         (engine_->vocabulary.is(lemma, Vocabulary::kFunctionWord) ? kWeightOfFunctionWord : 1);
}

void LetterIndex::addUse(std::string_view form, uint32_t parts) {
  const uint32_t word = dictionary_.add(form);
  holders_.resize(dictionary_.size());
  counts_.resize(dictionary_.size());
  uses_.push_back({word, parts});
  std::vector<uint32_t>& holders = holders_[word];
  if (!holders.empty() && holders.back() == rows()) return;
  holders.push_back(rows());
  ++counts_[word];
}

void LetterIndex::endRow() {
  if (uses_.size() >= kNone) throw Error(errors::kLimitExceeded, "the texts have more than 4 billion words");
  bounds_.push_back(static_cast<uint32_t>(uses_.size()));
}

void LetterIndex::add(std::span<const TypedWord> words) {
  for (const TypedWord& word : words) addUse(word.form, word.parts);
  endRow();
}

void LetterIndex::copyRow(const LetterIndex& from, uint32_t row) {
  for (const Use use : from.wordsOf(row)) addUse(from.dictionary_[use.word], use.parts);
  endRow();
}

void LetterIndex::remove(uint32_t row) {
  // Sorted in a copy, since a word that the row repeats counts once.
  std::vector<uint32_t> words;
  for (const Use use : wordsOf(row)) words.push_back(use.word);
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  for (const uint32_t word : words) --counts_[word];
  ++removed_;
}

void LetterIndex::truncate(uint32_t size) {
  bounds_.resize(std::min(size, rows()) + 1);
  for (; uses_.size() > bounds_.back(); uses_.pop_back()) {
    const uint32_t word = uses_.back().word;
    for (auto& holders = holders_[word]; !holders.empty() && holders.back() >= size; holders.pop_back())
      --counts_[word];
  }
}

void LetterIndex::write(ContainerWriter& out) const {
  out.strings(std::views::iota(0U, dictionary_.size()) |
              std::views::transform([this](uint32_t word) { return dictionary_[word]; }));
  out.array(uses_);
  out.array(bounds_);
}

void LetterIndex::read(SectionReader& section, size_t count) {
  for (const std::string_view form : section.strings()) {
    const uint32_t next = dictionary_.size();
    section.require(!form.empty() && form.size() <= TypedWords::kLongestForm && dictionary_.add(form) == next,
                    "a word is empty, too long or repeated");
  }
  const auto uses = section.array<Use>();
  const auto bounds = section.array<uint32_t>(count + 1);
  section.require(bounds[0] == 0 && std::ranges::is_sorted(bounds) && bounds.back() == uses.size(),
                  "the words do not add up");
  uses_.assign(uses.begin(), uses.end());
  bounds_.assign(bounds.begin(), bounds.end());
  holders_.resize(dictionary_.size());
  counts_.resize(dictionary_.size());
  for (const Use use : uses) {
    section.require(use.word < counts_.size(), "a word is not in the dictionary");
    ++counts_[use.word];
  }
  for (size_t word = 0; word < counts_.size(); ++word)
    holders_[word].reserve(std::exchange(counts_[word], 0));
  for (uint32_t row = 0; row < count; ++row) {
    for (const Use use : wordsOf(row)) {
      std::vector<uint32_t>& holders = holders_[use.word];
      if (!holders.empty() && holders.back() == row) continue;
      holders.push_back(row);
      ++counts_[use.word];
    }
  }
}

}  // namespace kenning
