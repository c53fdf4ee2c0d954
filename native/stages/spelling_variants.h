#pragma once

#include "corpus/wordnet.h"

namespace kenning {

/// Spellings that should share a word with another: British ones with the American, when WordNet lists both
/// in one synset, and irregular forms that are not words in their own right with their lemma.
StringMap<std::string> spellingVariants(const WordNet& wordNet);

}  // namespace kenning
