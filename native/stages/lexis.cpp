#include "stages/lexis.h"

#include <map>
#include <ranges>

#include "io/strings.h"

namespace kenning {
namespace {

/// An alias that only picks a word's verb sense is not worth its bytes below this count.
constexpr uint64_t kLeastCountOfSenseAlias = 60;

template <class Field>
using Stored = std::conditional_t<std::is_same_v<Field, bool>, uint8_t, Field>;

template <class Item, class Field>
void writeColumn(const std::vector<Item>& items, Field Item::* field, ContainerWriter& out) {
  const auto values = std::views::transform(items, field);
  if constexpr (std::is_same_v<Field, std::string>) {
    out.strings(values);
  } else {
    out.array(std::vector<Stored<Field>>(values.begin(), values.end()));
  }
}

template <class Item, class Field>
void readColumn(std::vector<Item>& items, Field Item::* field, SectionReader& section) {
  const auto assign = [&](const auto& values) {
    items.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) items[i].*field = values[i];
  };
  if constexpr (std::is_same_v<Field, std::string>) {
    assign(section.strings());
  } else {
    assign(section.array<Stored<Field>>());
  }
}

void forEachColumn(auto& lexis, auto&& visit) {
  const auto visitAll = [&](auto& items, auto... fields) { (visit(items, fields), ...); };
  visitAll(lexis.words, &Word::text, &Word::count, &Word::share, &Word::tag, &Word::flags, &Word::mayBeTypo);
  visitAll(lexis.forms, &Form::text, &Form::word, &Form::count);
  visitAll(lexis.phrases, &ListedPhrase::count, &ListedPhrase::text, &ListedPhrase::inDictionary);
}

using Aliases = std::map<std::string_view, uint32_t>;

OwnedContainer vocabularyFile(const std::vector<Word>& words, const Aliases& aliases) {
  ContainerWriter out;
  out.begin(Vocabulary::kSection);
  writeColumn(words, &Word::text, out);
  writeColumn(words, &Word::flags, out);
  std::vector<uint8_t> weights;
  weights.reserve(words.size());
  for (const Word& word : words)
    weights.push_back(static_cast<uint8_t>(std::clamp(std::lround(word.weight * UINT8_MAX), 1L, 255L)));
  out.array(weights);
  out.strings(std::views::keys(aliases));
  const auto targets = std::views::values(aliases);
  IdList::write(std::vector(targets.begin(), targets.end()), words.size(), out);
  return OwnedContainer(out.finish());
}

Aliases aliasesOf(const Lexis& lexis, const Lemmatizer& lemmatizer) {
  const OwnedContainer file = vocabularyFile(lexis.words, {});
  const Vocabulary byRules(*file, lemmatizer);
  ankerl::unordered_dense::set<std::string_view> seen;
  Aliases aliases;
  for (const Form& form : lexis.forms) {
    if (!seen.insert(form.text).second) continue;
    const uint32_t found = byRules.findForm(form.text);
    const bool sameLemma = found != kNone && byRules.lemma(found) == byRules.lemma(form.word);
    if (found != form.word && (!sameLemma || form.count >= kLeastCountOfSenseAlias))
      aliases[form.text] = form.word;
  }
  return aliases;
}

}  // namespace

void Lexis::write(ContainerWriter& out) const {
  forEachColumn(*this, [&out](const auto& items, auto field) { writeColumn(items, field, out); });
  std::vector<uint64_t> parts;
  for (const ListedPhrase& listed : phrases) {
    parts.insert(parts.end(),
                 {static_cast<uint64_t>(listed.phrase.type), listed.phrase.dependent, listed.phrase.head});
  }
  out.array(parts);
  out.strings(rareWords);
  out.value(corpusWords);
  out.value(hasAnchors);
  writeSkipped(skipped, out);
}

Lexis Lexis::read(SectionReader section) {
  Lexis lexis;
  forEachColumn(lexis, [&section](auto& items, auto field) { readColumn(items, field, section); });
  for (size_t i = 0;
       const auto& [type, dependent, head] : section.array<std::array<uint64_t, 3>>(lexis.phrases.size())) {
    lexis.phrases[i++].phrase = {static_cast<PhraseType>(type), static_cast<uint32_t>(dependent),
                                 static_cast<uint32_t>(head)};
  }
  for (const std::string_view word : section.strings()) lexis.rareWords.emplace_back(word);
  lexis.corpusWords = section.value<uint64_t>();
  lexis.hasAnchors = section.value<bool>();
  lexis.skipped = readSkipped(section);
  return lexis;
}

std::vector<uint32_t> Lexis::select(std::span<const uint32_t> kept) {
  std::vector<uint32_t> newId(words.size(), kNone);
  std::vector<Word> chosen;
  for (const uint32_t word : kept) {
    newId[word] = static_cast<uint32_t>(chosen.size());
    chosen.push_back(words[word]);
  }
  std::vector<std::string> dropped;
  for (size_t word = 0; word < words.size(); ++word) {
    if (newId[word] == kNone && !words[word].mayBeTypo) dropped.push_back(words[word].text);
  }
  rareWords.insert(rareWords.begin(), dropped.begin(), dropped.end());
  words = std::move(chosen);
  for (Form& form : forms) form.word = newId[form.word];
  std::erase_if(forms, [](const Form& form) { return form.word == kNone; });
  std::vector<uint32_t> keptPhrases;
  std::vector<ListedPhrase> remaining;
  for (uint32_t i = 0; i < phrases.size(); ++i) {
    Phrase& phrase = phrases[i].phrase;
    phrase = {phrase.type, newId[phrase.dependent], newId[phrase.head]};
    if (phrase.dependent == kNone || phrase.head == kNone) continue;
    keptPhrases.push_back(i);
    remaining.push_back(std::move(phrases[i]));
  }
  phrases = std::move(remaining);
  return keptPhrases;
}

OwnedVocabulary::OwnedVocabulary(const Lexis& lexis, const Lemmatizer& lemmatizer)
    : file_(vocabularyFile(lexis.words, aliasesOf(lexis, lemmatizer))), vocabulary_(*file_, lemmatizer) {}

float shareAtRank(size_t rank) {
  // Zipf's law, which is steeper past the core vocabulary.
  const auto place = static_cast<float>(rank + 1);
  return 0.1F / (place + 1) * std::min(1.0F, std::pow(4000 / place, 0.7F));
}

}  // namespace kenning
