// `kenning build`: chooses the kind of build, and makes a model from its stages.
#pragma once

#include "adapt/trials.h"
#include "stages/stages.h"

namespace kenning {

struct BuiltModel {
  std::string bytes;
  std::vector<Outcome> outcomes;
  TrainedTensors tensors;  ///< If they were trained on the corpus's phrases.
};

/// Refuses a setting that would have no effect, before any stage runs.
BuiltModel buildModel(Stages& stages);

}  // namespace kenning
