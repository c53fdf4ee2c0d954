#include "text/lemmatizer.h"

#include <algorithm>

namespace kenning {

Lemmatizer::Lemmatizer(const Container& file) {
  SectionReader section = file.open(kSection);
  const auto strips = section.strings();
  const auto appends = section.strings();
  section.require(strips.size() == appends.size(), "the rules are incomplete");
  for (size_t i = 0; i < strips.size(); ++i) {
    section.require(appends[i].size() <= UINT8_MAX, "a rule is too long");
    rules_.push_back({strips[i], appends[i]});
  }
  regularRules_ = section.numberIn(0, static_cast<uint32_t>(std::min<size_t>(rules_.size(), 64)));
  exceptions_ = StringTable(section);
  exceptionRules_ = section.array<uint16_t>(exceptions_.size());
  suffixes_ = StringTable(section);
  suffixRules_ = section.array<std::array<uint16_t, 2>>(suffixes_.size());
  for (uint32_t i = 0; i < exceptions_.size(); ++i) {
    section.require(exceptionRules_[i] < rules_.size() && !exceptions_[i].empty() &&
                        exceptions_[i].substr(1).ends_with(rules_[exceptionRules_[i]].strip),
                    "an exception has no rule that fits");
  }
  for (uint32_t i = 0; i < suffixes_.size(); ++i) {
    section.require(std::ranges::max(suffixRules_[i]) < rules_.size() && !suffixes_[i].empty(),
                    "a suffix has no rule");
    inflects_[static_cast<uint8_t>(suffixes_[i][0] - 1)] = true;
  }
}

std::string Lemmatizer::lemmaOf(std::string_view form, uint8_t fineTag, const Lexicon& lexicon) const {
  if (const uint32_t exception = exceptions_.find(keyOf(fineTag, form)); exception != kNone) {
    return rules_[exceptionRules_[exception]].apply(form);
  }
  if (!inflects_[fineTag]) return std::string(form);
  std::string firstGuess;
  for (size_t length = std::min(form.size(), kLongestSuffix); length > 0; --length) {
    const uint32_t suffix = suffixes_.find(keyOf(fineTag, form.substr(form.size() - length)));
    if (suffix == kNone) continue;
    for (const uint16_t rule : suffixRules_[suffix]) {
      if (!rules_[rule].fits(form)) continue;
      std::string lemma = rules_[rule].apply(form);
      if (lexicon.contains(lemma)) return lemma;
      if (firstGuess.empty()) firstGuess = std::move(lemma);
    }
  }
  return firstGuess.empty() ? std::string(form) : firstGuess;
}

}  // namespace kenning
