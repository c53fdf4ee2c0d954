// The analyzer's sections that are tables and not weights.
#pragma once

#include <span>

#include "corpus/conllu.h"
#include "io/strings.h"

namespace kenning {

/// Writes `Folding`'s section: compatibility decomposition and case folding, less accents and invisible
/// characters, with one kind each of quote and dash.
void writeFolding(ContainerWriter& out);

/// Writes `Tokenizer`'s section, with what the treebank does in most cases.
void writeTokenRules(std::span<const ConlluSentence> treebank, const Folding& folding, ContainerWriter& out);

}  // namespace kenning
