#include "distil/opposites.h"

namespace kenning {
namespace {

constexpr std::array<std::array<std::string_view, 2>, 10> kSmallOpposites = {{
    {"on", "off"},
    {"in", "out"},
    {"up", "down"},
    {"with", "without"},
    {"to", "from"},
    {"before", "after"},
    {"above", "below"},
    {"over", "under"},
    {"inside", "outside"},
    {"more", "less"},
}};

/// A word is opposite to another only in one of its first so many senses.
constexpr size_t kMainSenses = 3;

/// How often WordNet's tagged text has the word in this sense. Empty if it is not one of its main senses.
std::optional<uint32_t> usesOf(const WordNet& wordNet, const std::string& word, uint32_t synset,
                               size_t mainSenses) {
  const auto senses = wordNet.senses(word, wordNet.synsets()[synset].part);
  const auto found = std::ranges::find(senses, synset, &WordNet::Sense::synset);
  if (word.contains(' ') || found == senses.end() ||
      static_cast<size_t>(found - senses.begin()) >= mainSenses)
    return std::nullopt;
  return found->uses;
}

}  // namespace

Opposites::Opposites(const WordNet* wordNet) {
  for (uint32_t id = 0; wordNet != nullptr && id < wordNet->synsets().size(); ++id) {
    addOpposites(*wordNet, id);
    addSynonyms(*wordNet, id);
  }
}

void Opposites::addSynonyms(const WordNet& wordNet, uint32_t id) {
  const WordNet::Synset& synset = wordNet.synsets()[id];
  std::vector<std::string> words;
  const auto addCommon = [&](uint32_t from) {
    for (const std::string& word : wordNet.synsets()[from].words) {
      if (usesOf(wordNet, word, from, 1).value_or(0) > 0) words.push_back(word);
    }
  };
  addCommon(id);
  const size_t own = words.size();
  for (const WordNet::Pointer& like : synset.pointers) {
    if (like.symbol == "&") addCommon(like.synset);
  }
  for (const std::string& word : std::span(words).first(own)) {
    for (const std::string& other : words) {
      if (other != word) synonyms_[synset.part][word].push_back(other);
    }
  }
}

void Opposites::addOpposites(const WordNet& wordNet, uint32_t id) {
  const WordNet::Synset& synset = wordNet.synsets()[id];
  for (const WordNet::Pointer& pointer : synset.pointers) {
    const WordNet::Synset& other = wordNet.synsets()[pointer.synset];
    // Below 1, either number wraps round.
    if (pointer.symbol != "!" || pointer.fromWord - 1U >= synset.words.size() ||
        pointer.toWord - 1U >= other.words.size())
      continue;
    const std::string& word = synset.words[pointer.fromWord - 1];
    const std::string& opposite = other.words[pointer.toWord - 1];
    const auto uses = usesOf(wordNet, word, id, kMainSenses);
    if (!uses || !usesOf(wordNet, opposite, pointer.synset, kMainSenses)) continue;
    opposites_[synset.part][word].push_back(opposite);
    if (synset.part != WordNet::kAdjective) continue;
    adjectives_.insert(adjectives_.end(), 1 + static_cast<size_t>(2 * std::sqrt(*uses)), {word, opposite});
    // An adjective that is like this one, as "awful" is like "bad", is opposite to the same.
    for (const WordNet::Pointer& like : synset.pointers) {
      for (const std::string& similar : wordNet.synsets()[like.synset].words) {
        if (like.symbol == "&" && usesOf(wordNet, similar, like.synset, 1).value_or(0) > 1)
          adjectives_.push_back({similar, opposite});
      }
    }
  }
}

std::string_view Opposites::draw(const Related& related, std::string_view lemma, Tag tag, Random& random) {
  const auto part = WordNet::partOf(tag);
  if (!part) return {};
  const auto found = related[*part].find(lemma);
  return found == related[*part].end() ? std::string_view()
                                       : found->second[random.below(found->second.size())];
}

std::string_view Opposites::of(std::string_view lemma, Tag tag, Random& random) const {
  return draw(opposites_, lemma, tag, random);
}

std::string_view Opposites::synonymOf(std::string_view lemma, Tag tag, Random& random) const {
  return draw(synonyms_, lemma, tag, random);
}

std::string_view oppositeSmallWord(std::string_view word) {
  for (const auto& [first, second] : kSmallOpposites) {
    if (word == first || word == second) return word == first ? second : first;
  }
  return {};
}

}  // namespace kenning
