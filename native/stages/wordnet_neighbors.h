#pragma once

#include "corpus/wordnet.h"
#include "papers/inference.h"
#include "stages/lexis.h"
#include "stages/recipe.h"

namespace kenning {

/// The senses of a noun phrase or a verb and its object that WordNet lists, other than as a name.
std::vector<WordNet::Sense> sensesOf(const Phrase& phrase, const Vocabulary& vocabulary,
                                     const WordNet& wordNet);

/// WordNet's neighbours of the vocabulary's words, with agreeing parts of speech. Phrases are numbered after
/// the words, and have neighbours but are not neighbours.
class WordNetNeighbors {
 public:
  /// The arguments must outlive this.
  WordNetNeighbors(const WordNet& wordNet, const Lexis& lexis, const Vocabulary& vocabulary,
                   const Analyzer& analyzer);

  // A list's scores add up to 1 at most, and are higher where both words' senses are common.
  [[nodiscard]] std::vector<Scored> synonyms(uint32_t word) const;

  /// Hypernyms, similar adjectives and derived words.
  [[nodiscard]] std::vector<Scored> related(uint32_t word) const;

  /// The words of its definitions.
  [[nodiscard]] std::vector<Scored> definitions(uint32_t word) const;

  /// Of adjectives, adverbs and verbs. Opposed nouns, such as "day" and "night", are left alike.
  [[nodiscard]] std::vector<Scored> antonyms(uint32_t word) const;

 private:
  template <class Collect>
  std::vector<Scored> overSenses(uint32_t word, const Collect& collect) const;
  void addMembers(uint32_t synset, size_t onlyWord, std::vector<Scored>& out) const;
  void addPointed(uint32_t word, uint32_t synset, std::span<const std::string_view> symbols,
                  std::vector<Scored>& out) const;

  const WordNet& wordNet_;
  const Lexis& lexis_;
  const Vocabulary& vocabulary_;
  const Analyzer& analyzer_;
  std::vector<std::vector<Scored>> senses_;  // For each word, synsets and their shares of its uses.
};

}  // namespace kenning
