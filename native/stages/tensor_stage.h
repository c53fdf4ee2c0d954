#pragma once

#include "stages/merge_spaces.h"

namespace kenning {

/// One type's phrases. Which are held out depends only on their text.
struct PhraseSplit {
  PhraseSplit(const Lexis& lexis, PhraseType type, const TensorRecipe& recipe);

  std::vector<Triple> training;
  std::vector<Triple> stopping;  ///< Held out to decide when training stops.
  std::vector<Triple> unseen;    ///< Held out only to be measured.
};

struct TrainedTensor {
  std::optional<TensorWeights> weights;  ///< Empty if the type has too few phrases.
  TensorFit fit;
  TensorFit fitOfSum;
};

using TrainedTensors = std::array<TrainedTensor, kPhraseTypeCount>;

TrainedTensors trainTensors(const Space& space, const Lexis& lexis, const TensorRecipe& recipe,
                            uint32_t seed);

void writeTensors(const TrainedTensors& tensors, ContainerWriter& out);
TrainedTensors readTensors(SectionReader section);

}  // namespace kenning
