// The words and phrases of a model that is being built.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "words/phrase_list.h"

namespace kenning {

struct Word {
  std::string text;  ///< As `Vocabulary` spells it.
  uint64_t count = 0;
  float share = 0;   ///< Of all words in everyday text.
  Tag tag = Tag::X;  ///< Its usual one.
  uint8_t flags = 0;
  float weight = 1;
  float encoderWeight = 0;
  bool mayBeTypo = false;  ///< Neither a name nor in the dictionary.

  [[nodiscard]] bool isPhrasal() const {
    return text.contains(' ') && !text.starts_with(Vocabulary::kVerbPrefix);
  }
};

/// A way that a word is written.
struct Form {
  std::string text;
  uint32_t word;
  uint64_t count;
};

struct ListedPhrase {
  Phrase phrase;
  uint64_t count;
  std::string text;
  bool inDictionary = false;
  float demand = 0;  ///< How much it is worth listing.
};

struct Lexis {
  std::vector<Word> words;             ///< Most useful first.
  std::vector<Form> forms;             ///< Commonest first.
  std::vector<std::string> rareWords;  ///< Real words that are not among `words`, the commonest first.
  std::vector<ListedPhrase> phrases;   ///< Commonest first.
  uint64_t corpusWords = 0;
  bool hasAnchors = false;
  SkipCounts skipped;

  void write(ContainerWriter& out) const;
  static Lexis read(SectionReader section);

  /// Keeps the words at these positions, in this order, and the phrases made of them. The others become rare
  /// words, unless they may be typos. Returns the old positions of the phrases that stay.
  std::vector<uint32_t> select(std::span<const uint32_t> kept);
};

/// The lexis as the `Vocabulary` that queries will use. A form becomes an alias if the rules would not give
/// its commonest word.
class OwnedVocabulary {
 public:
  OwnedVocabulary(const Lexis& lexis, const Lemmatizer& lemmatizer);

  const Vocabulary& operator*() const { return vocabulary_; }
  const Vocabulary* operator->() const { return &vocabulary_; }
  [[nodiscard]] const Container::Section& section() const { return file_->sections()[0]; }

 private:
  OwnedContainer file_;
  Vocabulary vocabulary_;
};

/// A word's likely share of running text, from its rank alone.
float shareAtRank(size_t rank);

}  // namespace kenning
