#pragma once

#include "adapt/adapt_base.h"

namespace kenning {

/// Adds the words that the base cannot read, and lists the corpus's phrases. A word starts as the base reads
/// its letters, and moves towards the words around it as far as that helps on held-back text.
void addNewWords(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes);

}  // namespace kenning
