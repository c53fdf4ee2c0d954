#pragma once

#include "corpus/wordnet.h"
#include "stages/lexis.h"
#include "stages/recipe.h"
#include "stages/work_folder.h"

namespace kenning {

struct WordSources {
  const BlockFile& parsed;
  const Analyzer& analyzer;
  const WordNet* wordNet = nullptr;
  const Lexis* base = nullptr;
  std::optional<Path> vectors;               ///< Its order says what words people use, and it may add some.
  std::span<const std::string> commonWords;  ///< These do the same, in its place.
  std::span<const std::string> keptWords;    ///< These need only be in the corpus.
};

/// Counts the corpus's words, in tables that stay within `memory`, and chooses at most `maxWords`.
Lexis chooseWords(const WordSources& sources, const WordRecipe& recipe, size_t maxWords, uint64_t memory);

/// Refuses an empty corpus, and one too small to train on when no base model or vectors help it.
void requireEnoughText(const Lexis& lexis, const WordRecipe& recipe, bool hasCorpus, bool hasHelp);

/// A vector file's key, as the vocabulary would spell it.
std::string foldedKey(std::string_view key, const Folding& folding);

/// Keeps a table of counts within `limit` entries by dropping its rarest, as word2vec does. Returns how many
/// went.
template <class Table, class CountOf>
size_t pruneRarest(Table& table, size_t limit, const CountOf& countOf) {
  const size_t before = table.size();
  for (uint64_t floor = 1; before > limit && table.size() > limit / 2; floor += 1 + floor / 2) {
    std::erase_if(table, [&](const auto& entry) { return countOf(entry.second) <= floor; });
  }
  return before - table.size();
}

}  // namespace kenning
