// Adapts a model to a corpus that is too small to train on. A word's vector is read off the words round it,
// through a map fitted on the words that the model knows ("a la carte" embedding, Khodak et al. 2018).
#pragma once

#include "build/draft.h"
#include "build/recipe.h"
#include "build/work_folder.h"

namespace kenning {

/// Vectors for `lexis`, which has the base's words and the corpus's. A known word moves toward its meaning in
/// the corpus only as far as the corpus favours it over everyday text, so general English stays.
Draft adapt(const Draft& base, Lexis lexis, const BlockFile& encoded, const Recipe& recipe);

}  // namespace kenning
