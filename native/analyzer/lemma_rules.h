#pragma once

#include <span>

#include "corpus/wordnet.h"
#include "text/lexicon.h"
#include "text/token.h"

namespace kenning {

/// Writes `Lemmatizer`'s section from the treebank's tokens. With WordNet, it also lists the irregular forms
/// and the forms in `tagged` (a corpus's tagged text) that the rules get wrong.
void writeLemmaRules(std::span<const Tokens> treebank, std::span<const Tokens> tagged, const Lexicon& lexicon,
                     const WordNet* wordNet, ContainerWriter& out);

}  // namespace kenning
