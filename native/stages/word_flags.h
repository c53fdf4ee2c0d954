#pragma once

#include "corpus/wordnet.h"
#include "stages/lexis.h"
#include "stages/recipe.h"

namespace kenning {

/// Whether WordNet has it as something other than a name. `wordNet` may be null.
bool isCommonWord(std::string_view text, const WordNet* wordNet);

/// `Vocabulary`'s flags. With no corpus, a word has no tag or count to be judged by.
uint8_t flagsOf(const Word& word, bool hasCorpus, const WordNet* wordNet, const WordRecipe& recipe);

}  // namespace kenning
