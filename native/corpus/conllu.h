// CoNLL-U, as specified at universaldependencies.org/format.html.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/input.h"
#include "text/analyzer.h"

namespace kenning {

struct ConlluWord {
  std::string form, lemma, tag, fineTag, label;
  uint32_t head = kNone;  ///< Counted from 0.
  bool spaceAfter = true;
  bool continuesWord = false;  ///< A later part of a range such as `2-3`.
};

using ConlluSentence = std::vector<ConlluWord>;

/// The next sentence, whose heads are checked to form a forest. Ranges and empty nodes add no words.
/// A malformed line is an error that gives the file and line.
std::optional<ConlluSentence> readConlluSentence(Input& input);

std::vector<ConlluSentence> readTreebank(const Path& path);

std::string textOf(const ConlluSentence& sentence);

/// The sentence's words as folded tokens, with its own lemmas, tags and tree.
Tokens tokensOf(const ConlluSentence& sentence, const Folding& folding);

/// A token's lemma with its accents and the capitals that the treebank would give it.
std::string writtenLemma(const Token& token, std::string_view form, const Analyzer& analyzer);

/// Appends one block for each sentence of `text`, with its `# text` line.
void writeConllu(std::string_view text, const Tokens& tokens, const Analyzer& analyzer,
                 std::vector<std::string>& out);

}  // namespace kenning
