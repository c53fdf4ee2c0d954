// Where training starts: the rows of words and keys.
#pragma once

#include "distil/targets.h"
#include "io/strings.h"

namespace kenning {

/// The texts that are two or three words, by `formsOf` their terms.
using ShortTexts = StringMap<uint32_t>;

std::string formsOf(const Terms& terms);

/// Gives each word its base vector plus the target of the word alone. A word with neither starts from the
/// texts that it is in.
ShortTexts startWords(Draft& draft, std::span<const std::string> texts, const DraftReader& reader,
                      const Targets& targets);

/// Starts each key that must carry a term by itself from the texts and pairs that it is in.
void startKeys(RowTable& rows, const Lessons& lessons);

}  // namespace kenning
