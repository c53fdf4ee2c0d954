// Embedding models hardly tell "is" from "is not", or "from A to B" from "from B to A". These contrasts, made
// from the training texts by rules of English, teach the encoder to.
#pragma once

#include "corpus/wordnet.h"
#include "stages/recipe.h"
#include "text/analyzer.h"
#include "train/encoder_losses.h"

namespace kenning {

struct ContrastTexts {
  std::vector<std::string> texts;
  std::vector<Contrast> contrasts;  ///< Of positions in `texts`.

  void write(ContainerWriter& out) const;
  static ContrastTexts read(SectionReader section);
};

struct ContrastSources {
  const Analyzer& analyzer;
  const WordNet* wordNet;  ///< Without it, only small words have opposites.
};

ContrastTexts makeContrasts(std::span<const std::string> texts, std::span<const std::string> examples,
                            const ContrastSources& sources, float gap, uint32_t seed);

}  // namespace kenning
