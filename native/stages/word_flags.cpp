#include "stages/word_flags.h"

namespace kenning {
namespace {

/// Below this a function word's tag is more likely the tagger's slip.
constexpr float kLeastShareOfFunctionWord = 2e-5F;

/// Tests the first `count` senses for each part of speech.
template <class Test>
bool anySense(std::string_view text, size_t count, const WordNet* wordNet, const Test& test) {
  for (size_t part = 0; part < WordNet::kParts && wordNet != nullptr; ++part) {
    const auto senses = wordNet->senses(text, static_cast<WordNet::Part>(part));
    for (const WordNet::Sense& sense : senses.first(std::min(count, senses.size()))) {
      if (test(wordNet->synsets()[sense.synset])) return true;
    }
  }
  return false;
}

bool isLabelledOffensive(const WordNet::Synset& synset, const WordNet& wordNet) {
  const auto isLabel = [&](const WordNet::Pointer& pointer) {
    const std::string& label = wordNet.synsets()[pointer.synset].words[0];
    return pointer.symbol == ";u" &&
           (label == "ethnic slur" || label == "obscenity" || label == "disparagement");
  };
  const bool definedSo =
      synset.definition.contains("offensive term") || synset.definition.contains("offensive name");
  return definedSo || std::ranges::any_of(synset.pointers, isLabel);
}

/// By the recipe's list, or if WordNet labels each of its main senses.
bool isOffensive(std::string_view lemma, const WordNet* wordNet, const WordRecipe& recipe) {
  const auto matches = [lemma](std::string_view pattern) {
    return pattern.ends_with('*') ? lemma.contains(pattern.substr(0, pattern.size() - 1)) : lemma == pattern;
  };
  const auto hasSense = [&](bool offensive) {
    return anySense(lemma, 1, wordNet, [&](const WordNet::Synset& synset) {
      return isLabelledOffensive(synset, *wordNet) == offensive;
    });
  };
  return std::ranges::any_of(recipe.offensive, matches) || (hasSense(true) && !hasSense(false));
}

bool isDebris(const Word& word, bool hasCorpus, const WordNet* wordNet) {
  const auto isMark = [](char c) {
    return static_cast<uint8_t>(c) < 0x80 && (c < 'a' || c > 'z') && c != ' ' && c != '-';
  };
  if (std::ranges::any_of(word.text, isMark)) return true;
  const bool doubtful = word.text.size() < 3 || word.count == 0 || word.tag == Tag::X || word.tag == Tag::Sym;
  const bool vouchedFor = word.text.size() > 1 && word.tag != Tag::Propn && isCommonWord(word.text, wordNet);
  return hasCorpus && doubtful && !vouchedFor;
}

}  // namespace

bool isCommonWord(std::string_view text, const WordNet* wordNet) {
  return anySense(text, WordNet::kParts, wordNet,
                  [](const WordNet::Synset& synset) { return !synset.isName; });
}

uint8_t flagsOf(const Word& word, bool hasCorpus, const WordNet* wordNet, const WordRecipe& recipe) {
  const Tag tag = word.tag;
  const bool openClass =
      isContent(tag) || tag == Tag::Num || tag == Tag::X || tag == Tag::Sym || tag == Tag::Intj;
  const bool function = !openClass && word.share > kLeastShareOfFunctionWord;
  const bool negates = std::ranges::contains(recipe.negations, word.text);
  return static_cast<uint8_t>(
      (function ? Vocabulary::kFunctionWord : 0) | (negates ? Vocabulary::kNegates : 0) |
      (tag == Tag::Propn ? Vocabulary::kName : 0) |
      (function || isDebris(word, hasCorpus, wordNet) ? Vocabulary::kUnlisted : 0) |
      (isOffensive(Vocabulary::withoutVerbPrefix(word.text), wordNet, recipe) ? Vocabulary::kOffensive : 0));
}

}  // namespace kenning
