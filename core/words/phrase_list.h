#pragma once

#include <ankerl/unordered_dense.h>

#include <string>

#include "format/id_list.h"
#include "words/vocabulary.h"

namespace kenning {

struct Phrase {
  PhraseType type;
  uint32_t dependent;
  uint32_t head;

  /// Adjective-noun and noun-noun share a key, since a modifier's tag is often in doubt.
  [[nodiscard]] uint64_t key() const {
    const auto kind = static_cast<uint64_t>(type == PhraseType::NounNoun ? PhraseType::AdjectiveNoun : type);
    return kind << 60U | uint64_t{dependent} << 30U | head;
  }

  static Phrase withKey(uint64_t key) {
    constexpr uint64_t kWordMask = (1U << 30U) - 1;
    return {static_cast<PhraseType>(key >> 60U), static_cast<uint32_t>(key >> 30U & kWordMask),
            static_cast<uint32_t>(key & kWordMask)};
  }
};

/// Common two-word phrases, which `neighbors` can offer. Those that have vectors of their own come first.
class PhraseList {
 public:
  static constexpr std::string_view kSection = "PHRASES";

  PhraseList(const Container& file, const Vocabulary& vocabulary);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(types_.size()); }
  [[nodiscard]] Phrase operator[](size_t i) const { return {types_[i], dependents_[i], heads_[i]}; }

  /// As it is usually written.
  [[nodiscard]] std::string text(size_t i) const;

  /// How many have vectors.
  [[nodiscard]] uint32_t learned() const { return learnedCount_; }

  /// `kNone` unless the phrase has a vector.
  [[nodiscard]] uint32_t findLearned(const Phrase& phrase) const;

 private:
  const Vocabulary* vocabulary_;
  std::span<const PhraseType> types_;
  IdList dependents_;
  IdList heads_;
  std::vector<std::string_view> texts_;  // Empty where `plainText` gives it.
  uint32_t learnedCount_ = 0;
  ankerl::unordered_dense::map<uint64_t, uint32_t> learned_;
};

/// The two lemmas in their type's order.
std::string plainText(PhraseType type, std::string_view dependent, std::string_view head);

}  // namespace kenning
