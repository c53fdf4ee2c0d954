#pragma once

#include <optional>

#include "stages/recipe.h"

namespace kenning {

struct BuildInputs {
  std::vector<Path> corpus;
  std::string field;
  Path analyzer;
  std::optional<Path> base;
  std::vector<Path> vectors;
  std::vector<Path> teachers;  ///< With these, the corpus is one file.
  std::optional<Path> examples;
  std::vector<std::string> commonWords;  ///< Commonest first.
  std::optional<Path> wordNet;
  std::vector<std::string> phrases;    ///< To be learned whatever their counts.
  std::vector<std::string> keptWords;  ///< To be admitted whatever their counts and their looks.
  Recipe recipe;
  uint64_t memory = 0;
  Path workFolder;
  bool keepsWork = false;
};

}  // namespace kenning
