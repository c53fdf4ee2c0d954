// What the papers' methods need in an encoder's space: phrase vectors for `observed`, and tensors for `tim`.
#pragma once

#include "distil/start_rows.h"

namespace kenning {

/// Gives its target to each of the draft's phrases that is a text, and trains the tensors on the texts that
/// are one phrase.
void learnPhrases(Draft& draft, const ShortTexts& shortTexts, const DraftReader& reader,
                  const Targets& targets, const Recipe& recipe);

}  // namespace kenning
