#pragma once

#include <span>

#include "train/network_weights.h"

namespace kenning {

struct NetworkTraining {
  const char* name = "";
  NetworkShape shape;
  uint32_t epochs = 0;
  float dropout = 0.2F;
  float fragmentTries = 0.3F;  ///< Attempts to cut a fragment, for each token of the sentences in an epoch.
  float hiddenCase = 0.25F;    ///< The share of sentences that are shown as queries are, without capitals.
  uint8_t rootLabel = 0;
  std::span<const Tokens> treebank = {};
  std::span<const Tokens> parsed = {};  ///< By another network. Each epoch takes a new sample.
};

void trainNetwork(const NetworkTraining& training, const Lexicon& lexicon, const StringTable& commonWords,
                  NetworkWeights& weights, Random& random);

}  // namespace kenning
