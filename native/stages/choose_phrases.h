#pragma once

#include "corpus/wordnet.h"
#include "stages/lexis.h"
#include "stages/recipe.h"
#include "stages/work_folder.h"
#include "train/encoded_token.h"

namespace kenning {

struct PhraseLimits {
  size_t maxPhrases;
  uint64_t memory;
  bool isPrivate;  ///< A phrase counts once in each text, and two names make none.
};

/// Fills `lexis.phrases` with the corpus's frequent typed pairs or anchor phrases, and with any of `wanted`
/// or of WordNet's that occur at all.
void choosePhrases(const BlockFile& parsed, const Analyzer& analyzer, const WordNet* wordNet,
                   const PhraseRecipe& recipe, std::span<const std::string> wanted, PhraseLimits limits,
                   Lexis& lexis);

/// Writes the corpus in the lexis's numbers.
void encodeCorpus(const BlockFile& parsed, const Lexis& lexis, const Lemmatizer& lemmatizer,
                  PhraseSource source, BlockWriter& out);

/// The tokens of a block that `encodeCorpus` wrote.
std::span<const EncodedToken> encodedTokens(const OwnedContainer& block);
std::string encodedBlock(std::span<const EncodedToken> tokens);

}  // namespace kenning
