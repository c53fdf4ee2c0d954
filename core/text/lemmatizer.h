#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/string_table.h"
#include "text/lexicon.h"

namespace kenning {

/// Lemmas by suffix rules that a treebank taught, with a list of the words that break them.
class Lemmatizer {
 public:
  static constexpr std::string_view kSection = "LEMMAS";
  static constexpr size_t kLongestSuffix = 5;

  struct Rule {
    std::string_view strip;
    std::string_view append;

    [[nodiscard]] bool fits(std::string_view form) const {
      return form.size() > strip.size() && std::equal(strip.rbegin(), strip.rend(), form.rbegin());
    }
    [[nodiscard]] std::string apply(std::string_view form) const {
      return std::string(form.substr(0, form.size() - strip.size())).append(append);
    }
  };

  /// How exceptions and suffixes are keyed.
  static std::string keyOf(uint8_t fineTag, std::string_view text) {
    return std::string(1, static_cast<char>(fineTag + 1)).append(text);
  }

  explicit Lemmatizer(const Container& file);

  /// Of the rules for the form's longest known suffixes, takes the first that gives a form in `lexicon`.
  [[nodiscard]] std::string lemmaOf(std::string_view form, uint8_t fineTag, const Lexicon& lexicon) const;

  /// The commonest rules of any tag, for a word whose tag may be wrong.
  [[nodiscard]] std::span<const Rule> regularRules() const { return std::span(rules_).first(regularRules_); }

 private:
  std::vector<Rule> rules_;
  size_t regularRules_ = 0;
  StringTable exceptions_;
  std::span<const uint16_t> exceptionRules_;
  StringTable suffixes_;
  std::span<const std::array<uint16_t, 2>> suffixRules_;  // The best two.
  std::array<bool, 256> inflects_{};
};

}  // namespace kenning
