#include "words/phrase_list.h"

namespace kenning {

PhraseList::PhraseList(const Container& file, const Vocabulary& vocabulary) : vocabulary_(&vocabulary) {
  SectionReader section = file.open(kSection);
  types_ = section.array<PhraseType>();
  dependents_ = IdList(section, vocabulary.size());
  heads_ = IdList(section, vocabulary.size());
  texts_ = section.strings();
  // Format 1 has a byte, no longer used, for each phrase that has a vector.
  learnedCount_ =
      file.version() == 1 ? static_cast<uint32_t>(section.text().size()) : section.value<uint32_t>();
  section.require(dependents_.size() == size() && heads_.size() == size() && texts_.size() == size() &&
                      learned() <= size(),
                  "the lists have different lengths");
  section.require(
      std::ranges::all_of(types_, [](auto type) { return static_cast<size_t>(type) < kPhraseTypeCount; }) &&
          std::ranges::all_of(texts_, [](auto text) { return text.size() <= 4 * Vocabulary::kMaxWordBytes; }),
      "a phrase is not valid");
  learned_.reserve(learned());
  for (uint32_t i = 0; i < learned(); ++i) learned_.emplace((*this)[i].key(), i);
}

std::string PhraseList::text(size_t i) const {
  if (!texts_[i].empty()) return std::string(texts_[i]);
  return plainText(types_[i], vocabulary_->lemma(dependents_[i]), vocabulary_->lemma(heads_[i]));
}

uint32_t PhraseList::findLearned(const Phrase& phrase) const {
  if (phrase.dependent == kNone || phrase.head == kNone) return kNone;
  const auto found = learned_.find(phrase.key());
  return found == learned_.end() ? kNone : found->second;
}

std::string plainText(PhraseType type, std::string_view dependent, std::string_view head) {
  const bool headFirst = shapeOf(type).headFirst;
  return std::string(headFirst ? head : dependent).append(" ").append(headFirst ? dependent : head);
}

}  // namespace kenning
