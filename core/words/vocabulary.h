#pragma once

#include <span>
#include <string>
#include <string_view>

#include "format/id_list.h"
#include "format/string_table.h"
#include "text/lemmatizer.h"
#include "text/scanning.h"
#include "text/token.h"

namespace kenning {

inline bool isVowel(char letter) { return std::string_view("aeiouy").contains(letter); }

/// The words that have vectors, commonest first. A word is a lemma ("book"), the verb sense of a lemma that
/// is also something else ("to book"), or a verb with its particle ("give up").
class Vocabulary {
 public:
  static constexpr std::string_view kSection = "WORDS";
  static constexpr std::string_view kVerbPrefix = "to ";
  static constexpr size_t kMaxWordBytes = 100;

  enum Flag : uint8_t {
    kUnlisted = 1,   ///< Never offered as a neighbour: function words, debris, numbers.
    kOffensive = 2,  ///< Offered only for a query that has such a word.
    kNegates = 4,
    kFunctionWord = 8,
    kAlsoOpen = 16,  ///< Means the same when it is written as two words, as "signup" does.
    kName = 32,      ///< Usually names a person, a place or a product.
  };

  /// The lemmatizer must outlive the vocabulary.
  Vocabulary(const Container& file, const Lemmatizer& lemmatizer);

  [[nodiscard]] uint32_t size() const { return words_.size(); }
  [[nodiscard]] std::string_view text(uint32_t word) const { return words_[word]; }

  static std::string_view withoutVerbPrefix(std::string_view text) {
    return text.substr(text.starts_with(kVerbPrefix) ? kVerbPrefix.size() : 0);
  }
  [[nodiscard]] std::string_view lemma(uint32_t word) const { return withoutVerbPrefix(text(word)); }
  [[nodiscard]] uint8_t flags(uint32_t word) const { return flags_[word]; }
  [[nodiscard]] bool is(uint32_t word, Flag flag) const {
    return word != kNone && (flags_[word] & flag) != 0;
  }

  /// How much the word counts in a sum, from 1/255 to 1.
  [[nodiscard]] float weight(uint32_t word) const { return static_cast<float>(weights_[word]) / UINT8_MAX; }

  // Each of these gives `kNone` if there is no such word.
  [[nodiscard]] uint32_t find(std::string_view text) const { return words_.find(text); }

  /// The usual reading of a form whose tag is unknown.
  [[nodiscard]] uint32_t findForm(std::string_view form) const;
  [[nodiscard]] uint32_t findTagged(std::string_view form, std::string_view lemma, Tag tag) const;
  [[nodiscard]] uint32_t findPhrasal(uint32_t verb, std::string_view particle) const;

  /// Whether `findForm` gave `word` by a rule that is meant for stems in a vowel ("larger", "used"), as it
  /// gives "ord" for "ordr".
  [[nodiscard]] bool isDoubtful(std::string_view form, uint32_t word) const;

  [[nodiscard]] std::span<const Lemmatizer::Rule> regularRules() const { return lemmatizer_->regularRules(); }

  /// Forms that the rules alone would misread ("won", "colour"), and their words.
  [[nodiscard]] const StringTable& aliases() const { return aliases_; }
  [[nodiscard]] uint32_t wordOfAlias(uint32_t alias) const { return aliasWords_[alias]; }

 private:
  const Lemmatizer* lemmatizer_;
  StringTable words_;
  std::span<const uint8_t> flags_;
  std::span<const uint8_t> weights_;
  StringTable aliases_;
  IdList aliasWords_;
};

}  // namespace kenning
