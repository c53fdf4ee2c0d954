// Fits a lexis to the way that people type: which words to keep, to protect from correction, and to join.
#pragma once

#include "corpus/wordnet.h"
#include "stages/draft.h"
#include "stages/recipe.h"

namespace kenning {

struct TypedWordSources {
  const Analyzer& analyzer;
  const WordNet* wordNet;
  const Vocabulary* base;
  std::span<const std::string> commonWords;  ///< Commonest first.
};

/// Drops the new words that are better read in another way: typos, codes, and what is not one term. The
/// base's first `base.fixed_words` keep their places. Common words that are left out are protected from
/// correction.
void keepTypedWords(Draft& draft, const TypedWordSources& sources, const Recipe& recipe);

/// Flags the words that mean the same when written as two, by the draft's vectors. `vectorOfOpen` gives that
/// of a text such as "sign up", if there is one.
void flagOpenWords(Draft& draft, const Vocabulary& vocabulary,
                   const std::function<std::optional<Vector>(const std::string&)>& vectorOfOpen);

}  // namespace kenning
