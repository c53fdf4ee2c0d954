#include "words/vocabulary.h"

#include "text/joined_text.h"

namespace kenning {

Vocabulary::Vocabulary(const Container& file, const Lemmatizer& lemmatizer) : lemmatizer_(&lemmatizer) {
  SectionReader section = file.open(kSection);
  words_ = StringTable(section);
  flags_ = section.array<uint8_t>(size());
  weights_ = section.array<uint8_t>(size());
  aliases_ = StringTable(section);
  aliasWords_ = IdList(section, size());
  section.require(aliasWords_.size() == aliases_.size(), "an alias has no word");
  section.require(std::ranges::all_of(words_.all(), [](auto word) { return word.size() <= kMaxWordBytes; }),
                  "a word is too long");
}

uint32_t Vocabulary::findForm(std::string_view form) const {
  if (const uint32_t alias = aliases_.find(form); alias != kNone) return aliasWords_[alias];
  uint32_t word = words_.find(form);
  if (word != kNone || form.size() > kMaxWordBytes) return word;
  constexpr size_t kShortestStem = 3;
  for (const Lemmatizer::Rule& rule : lemmatizer_->regularRules()) {
    if (rule.fits(form) && form.size() - rule.strip.size() + rule.append.size() >= kShortestStem) {
      word = words_.find(JoinedText(form.substr(0, form.size() - rule.strip.size()), rule.append));
      if (word != kNone) break;
    }
  }
  return word;
}

bool Vocabulary::isDoubtful(std::string_view form, uint32_t word) const {
  const std::string_view stem = text(word);
  return form.size() == stem.size() + 1 && !stem.empty() && form.back() != 's' && !isVowel(stem.back()) &&
         form.starts_with(stem) && !aliases_.contains(form);
}

uint32_t Vocabulary::findTagged(std::string_view form, std::string_view lemma, Tag tag) const {
  uint32_t word = words_.find(lemma);
  if (word == kNone) word = findForm(form);
  if (word == kNone && lemma != form) word = findForm(lemma);
  if (word == kNone || tag != Tag::Verb) return word;
  const uint32_t verb = words_.find(std::string(kVerbPrefix).append(text(word)));
  return verb == kNone ? word : verb;
}

uint32_t Vocabulary::findPhrasal(uint32_t verb, std::string_view particle) const {
  return verb == kNone ? kNone : words_.find(std::string(lemma(verb)).append(" ").append(particle));
}

}  // namespace kenning
