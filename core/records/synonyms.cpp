#include "records/synonyms.h"

namespace kenning {
namespace {

/// Each costs a search of its own.
constexpr size_t kMostRewordings = 12;
constexpr size_t kMostWordsTried = 32;

/// Fewer letters than this do not stand for a phrase.
constexpr size_t kShortestHalfTyped = 4;

std::vector<TypedWord> plainWordsOf(std::string_view text, const Engine& engine) {
  TypedWords typed;
  typed.read(text, engine.analyzer.folding());
  std::erase_if(typed.words, [](const TypedWord& word) { return word.parts > 0; });
  return std::move(typed.words);
}

}  // namespace

void Synonyms::add(std::span<const std::string> group, const Engine& engine) {
  const auto first = static_cast<uint32_t>(phrases_.size());
  for (const std::string& text : group) {
    Phrase phrase{.text = text, .group = {first, first + static_cast<uint32_t>(group.size())}};
    for (TypedWord& word : plainWordsOf(text, engine)) phrase.forms.push_back(std::move(word.form));
    if (phrase.forms.empty())
      throw Error(errors::kInvalidArgument, "the synonym \"" + text + "\" has no word in it");
    phrase.firstLemma = engine.vocabulary.findForm(phrase.forms[0]);
    phrases_.push_back(std::move(phrase));
  }
}

std::vector<std::string> Synonyms::rewordingsOf(std::string_view query, const Engine& engine) const {
  std::vector<std::string> rewordings;
  if (phrases_.empty()) return rewordings;
  const std::vector<TypedWord> words = plainWordsOf(query, engine);
  const auto endOfMatch = [&](const Phrase& phrase, size_t first) -> std::optional<uint32_t> {
    for (size_t at = first; const std::string& form : phrase.forms) {
      const TypedWord& word = words[at++];
      const bool isLast = at == words.size();
      const uint32_t lemma = word.form == form ? kNone : engine.vocabulary.findForm(word.form);
      const bool begun =
          isLast && word.end - words[first].begin >= kShortestHalfTyped && form.starts_with(word.form);
      if (begun) return word.end;
      if (word.form != form && (lemma == kNone || lemma != engine.vocabulary.findForm(form))) break;
      if (at - first == phrase.forms.size()) return word.end;
      if (isLast) break;
    }
    return std::nullopt;
  };
  for (size_t first = 0; first < std::min(words.size(), kMostWordsTried); ++first) {
    const uint32_t lemma = engine.vocabulary.findForm(words[first].form);
    for (const Phrase& phrase : phrases_) {
      const bool mayMatch =
          phrase.forms[0].starts_with(words[first].form) || (lemma != kNone && lemma == phrase.firstLemma);
      const auto end = mayMatch ? endOfMatch(phrase, first) : std::nullopt;
      for (uint32_t other = phrase.group.begin;
           end && other < phrase.group.end && rewordings.size() < kMostRewordings; ++other) {
        if (&phrases_[other] == &phrase || query.size() + phrases_[other].text.size() > kMaxTextBytes)
          continue;
        rewordings.push_back(
            std::string(query).replace(words[first].begin, *end - words[first].begin, phrases_[other].text));
      }
    }
  }
  return rewordings;
}

}  // namespace kenning
