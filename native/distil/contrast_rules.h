#pragma once

#include "distil/opposites.h"
#include "distil/sentence.h"

namespace kenning {

/// A `Contrast` with its texts written out. Those that it lacks are empty.
struct WrittenContrast {
  std::string anchor, near;
  std::array<std::string, 2> far;

  /// How far `far` must be, against 1 for a short text that is negated. It sets how near `near` must be, too.
  float distance = 1;
};

/// What the rules need to know of the texts as a whole.
struct WordUses {
  std::vector<std::string> names;      ///< Pronouns, prepositions and auxiliaries that are names in capitals.
  StringSet phrasalVerbs;              ///< A lemma and its particle, as in "turn off".
  StringMap<std::string> participles;  ///< By lemma.
  std::vector<std::string> symbols;    ///< Those that the examples give a meaning.
};

struct RuleContext {
  const Opposites& opposites;
  const WordUses& uses;
  Random& random;
  std::vector<WrittenContrast>& out;
};

struct ContrastRule {
  /// Adds any contrasts that the sentence gives at this token.
  void (*apply)(const Sentence& sentence, uint32_t token, const RuleContext& context);
  float share;  ///< Of all contrasts.
};

std::span<const ContrastRule> contrastRules();

}  // namespace kenning
