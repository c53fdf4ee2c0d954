#pragma once

#include "build/lexis.h"
#include "build/recipe.h"
#include "build/work_folder.h"
#include "corpus/wordnet.h"
#include "train/encoded_token.h"

namespace kenning {

struct PhraseLimits {
  size_t maxPhrases;
  uint64_t memory;
};

/// Fills `lexis.phrases` with the corpus's frequent typed pairs or anchor phrases, and with any of `wanted`
/// or of WordNet's that occur at all.
void choosePhrases(const BlockFile& parsed, const Analyzer& analyzer, const WordNet* wordNet,
                   const Recipe& recipe, std::span<const std::string> wanted, PhraseLimits limits,
                   Lexis& lexis);

/// Writes the corpus in the lexis's numbers.
void encodeCorpus(const BlockFile& parsed, const Lexis& lexis, const Lemmatizer& lemmatizer,
                  PhraseSource source, BlockWriter& out);

/// The tokens of a block that `encodeCorpus` wrote.
std::span<const EncodedToken> encodedTokens(const OwnedContainer& block);
std::string encodedBlock(std::span<const EncodedToken> tokens);

}  // namespace kenning
