// Pieces of parsed sentences that look like what people type into a search box.
#pragma once

#include <span>
#include <vector>

#include "random.h"
#include "text/token.h"

namespace kenning {

/// The tokens at the ascending `positions`, as a sentence whose root is the one whose head was left out.
Tokens keepOnly(const Tokens& sentence, std::span<const uint32_t> positions);

/// The type of the phrase that the token at `dependent` and its head make when shown with nothing else: only
/// when they stand in the type's usual order, and need no preposition.
std::optional<PhraseType> twoWordTypeAt(const Tokens& sentence, uint32_t dependent);

/// A random word, two-word phrase or short subtree of the sentence, or nothing. Verbs are often put in their
/// base form, with `baseVerbTag`, and articles often left out.
Tokens cutFragment(const Tokens& sentence, uint8_t baseVerbTag, Random& random);

}  // namespace kenning
