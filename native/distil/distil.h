// `kenning build --teacher`: trains an encoder to give other models' vectors.
#pragma once

#include "corpus/wordnet.h"
#include "distil/teachers.h"
#include "stages/pack.h"
#include "stages/recipe.h"
#include "stages/work_folder.h"

namespace kenning {

struct DistilInputs {
  const Teachers& teachers;
  std::span<const std::string> examples;     ///< Pairs, one text after another.
  std::span<const std::string> commonWords;  ///< Commonest first.
  std::span<const std::string> keptWords;
  const Engine* base;  ///< It has no encoder.
  const WordNet* wordNet;
  const Container& analyzerFile;
  const Analyzer& analyzer;
  const Recipe& recipe;
  std::string textKey;  ///< Changes whenever the texts, WordNet or the analyzer do,
  std::string key;      ///< and this whenever any input does.
};

/// Gives the draft, which has only its lexis and its names, everything else. It is cut to its size before
/// training, and the result says how to store it.
Layout distil(Draft& draft, const DistilInputs& inputs, const PackSettings& settings, WorkFolder& work);

}  // namespace kenning
