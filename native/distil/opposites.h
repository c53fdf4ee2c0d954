#pragma once

#include "corpus/wordnet.h"
#include "random.h"

namespace kenning {

/// Words of opposite meaning, and of the same, from WordNet and a list of small words.
class Opposites {
 public:
  using Pair = std::array<std::string, 2>;

  /// `wordNet` may be null.
  explicit Opposites(const WordNet* wordNet);

  /// One of the lemma's opposites, or empty.
  [[nodiscard]] std::string_view of(std::string_view lemma, Tag tag, Random& random) const;

  /// A common word whose first sense is the lemma's own, or empty.
  [[nodiscard]] std::string_view synonymOf(std::string_view lemma, Tag tag, Random& random) const;

  /// Opposite adjectives, in either order. A common pair is listed many times.
  [[nodiscard]] const std::vector<Pair>& adjectives() const { return adjectives_; }

 private:
  using Related = std::array<StringMap<std::vector<std::string>>, WordNet::kParts>;

  static std::string_view draw(const Related& related, std::string_view lemma, Tag tag, Random& random);
  void addOpposites(const WordNet& wordNet, uint32_t id);
  void addSynonyms(const WordNet& wordNet, uint32_t id);

  Related opposites_;
  Related synonyms_;
  std::vector<Pair> adjectives_;
};

/// For a particle or preposition: "off" for "on". Empty if it has none.
std::string_view oppositeSmallWord(std::string_view word);

}  // namespace kenning
