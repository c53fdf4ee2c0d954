#include "stages/wordnet_neighbors.h"

namespace kenning {
namespace {

constexpr float kOtherPartOfSpeech = 0.15F;

/// Not yet scaled. Few senses have counts, and the others are in order of frequency.
float shareOf(uint32_t uses, size_t rank) {
  return static_cast<float>(uses) + 2 / static_cast<float>(rank + 1);
}

/// Scales the scores to add up to `total`, or to less if their sum is under `floor`.
void capTotal(std::vector<Scored>& items, float total, float floor) {
  float sum = 0;
  for (const Scored& item : items) sum += item.score;
  for (Scored& item : items) item.score *= total / std::max(sum, floor);
}

}  // namespace

std::vector<WordNet::Sense> sensesOf(const Phrase& phrase, const Vocabulary& vocabulary,
                                     const WordNet& wordNet) {
  std::vector<WordNet::Sense> senses;
  if (phrase.type > PhraseType::VerbObject) return senses;
  const std::string text =
      plainText(phrase.type, vocabulary.lemma(phrase.dependent), vocabulary.lemma(phrase.head));
  std::ranges::copy_if(
      wordNet.senses(text, phrase.type == PhraseType::VerbObject ? WordNet::kVerb : WordNet::kNoun),
      std::back_inserter(senses),
      [&](const WordNet::Sense& sense) { return !wordNet.synsets()[sense.synset].isName; });
  return senses;
}

WordNetNeighbors::WordNetNeighbors(const WordNet& wordNet, const Lexis& lexis, const Vocabulary& vocabulary,
                                   const Analyzer& analyzer)
    : wordNet_(wordNet),
      lexis_(lexis),
      vocabulary_(vocabulary),
      analyzer_(analyzer),
      senses_(vocabulary.size()) {
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    if (vocabulary.is(word, Vocabulary::kFunctionWord)) continue;
    const std::string_view lemma = vocabulary.lemma(word);
    const Tag tag = lexis.words[word].tag;
    const bool hasVerbSense = vocabulary.findTagged(lemma, lemma, Tag::Verb) != vocabulary.find(lemma);
    for (size_t i = 0; i < WordNet::kParts; ++i) {
      const auto part = static_cast<WordNet::Part>(i);
      if (hasVerbSense && (part == WordNet::kVerb) != (tag == Tag::Verb)) continue;
      for (size_t rank = 0; const auto& [synset, uses] : wordNet.senses(lemma, part)) {
        const bool agrees =
            WordNet::partOf(tag) == part && (tag == Tag::Propn || !wordNet.synsets()[synset].isName);
        senses_[word].push_back({synset, shareOf(uses, rank++) * (agrees ? 1 : kOtherPartOfSpeech)});
      }
    }
  }
  for (const ListedPhrase& listed : lexis.phrases) {
    std::vector<Scored>& senses = senses_.emplace_back();
    for (const auto& [synset, uses] : sensesOf(listed.phrase, vocabulary, wordNet))
      senses.push_back({synset, shareOf(uses, senses.size())});
  }
  for (std::vector<Scored>& senses : senses_) capTotal(senses, 1, 1e-9F);
}

template <class Collect>
std::vector<Scored> WordNetNeighbors::overSenses(uint32_t word, const Collect& collect) const {
  ankerl::unordered_dense::map<uint32_t, float> totals;
  std::vector<Scored> found;
  for (const auto& [synset, share] : senses_[word]) {
    found.clear();
    collect(synset, found);
    std::erase_if(found, [word](const Scored& other) { return other.id == word; });
    capTotal(found, share, 1);
    for (const auto& [id, score] : found) totals[id] += score;
  }
  found.clear();
  for (const auto& [id, score] : totals) found.push_back({id, score});
  keepBest(found, found.size());
  return found;
}

void WordNetNeighbors::addMembers(uint32_t synset, size_t onlyWord, std::vector<Scored>& out) const {
  const WordNet::Synset& members = wordNet_.synsets()[synset];
  for (size_t i = 0; i < members.words.size(); ++i) {
    const std::string& text = members.words[i];
    const uint32_t word =
        vocabulary_.findTagged(text, text, members.part == WordNet::kVerb ? Tag::Verb : Tag::Noun);
    if (word == kNone || (onlyWord != 0 && onlyWord != i + 1)) continue;
    const auto sense = std::ranges::find(senses_[word], synset, &Scored::id);
    if (sense != senses_[word].end()) out.push_back({word, std::sqrt(sense->score)});
  }
}

void WordNetNeighbors::addPointed(uint32_t word, uint32_t synset, std::span<const std::string_view> symbols,
                                  std::vector<Scored>& out) const {
  const WordNet::Synset& from = wordNet_.synsets()[synset];
  for (const WordNet::Pointer& pointer : from.pointers) {
    const bool applies =
        pointer.fromWord == 0 || (word < vocabulary_.size() && pointer.fromWord <= from.words.size() &&
                                  from.words[pointer.fromWord - 1U] == vocabulary_.lemma(word));
    if (applies && std::ranges::contains(symbols, pointer.symbol))
      addMembers(pointer.synset, pointer.toWord, out);
  }
}

std::vector<Scored> WordNetNeighbors::synonyms(uint32_t word) const {
  return overSenses(word, [this](uint32_t synset, auto& out) { addMembers(synset, 0, out); });
}

std::vector<Scored> WordNetNeighbors::related(uint32_t word) const {
  static constexpr std::array<std::string_view, 6> kSymbols = {"@", "&", "+", "\\", "^", "$"};
  return overSenses(word, [&](uint32_t synset, auto& out) { addPointed(word, synset, kSymbols, out); });
}

std::vector<Scored> WordNetNeighbors::definitions(uint32_t word) const {
  constexpr float kCommonShare = 2e-4F;
  Analyzer::Workspace workspace;
  Tokens tokens;
  return overSenses(word, [&](uint32_t synset, auto& out) {
    analyzer_.tokenizeWords(wordNet_.synsets()[synset].definition, workspace, tokens);
    for (const Token& token : tokens) {
      const uint32_t used = vocabulary_.findForm(token.form);
      // What follows a negation says what the word is not.
      if (vocabulary_.is(used, Vocabulary::kNegates)) break;
      if (used != kNone && !vocabulary_.is(used, Vocabulary::kUnlisted))
        out.push_back({used, kCommonShare / (kCommonShare + lexis_.words[used].share)});
    }
  });
}

std::vector<Scored> WordNetNeighbors::antonyms(uint32_t word) const {
  static constexpr std::array<std::string_view, 1> kSymbols = {"!"};
  return overSenses(word, [&](uint32_t synset, auto& out) {
    if (wordNet_.synsets()[synset].part != WordNet::kNoun) addPointed(word, synset, kSymbols, out);
  });
}

}  // namespace kenning
