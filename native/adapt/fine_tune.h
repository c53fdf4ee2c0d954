// Training the rows of the words that the input uses. General texts are trained meanwhile to keep their
// vectors.
#pragma once

#include "adapt/adapt_base.h"

namespace kenning {

void learnFromTeachers(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes);
void learnFromExamples(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes);

}  // namespace kenning
