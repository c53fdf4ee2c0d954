#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace kenning {

struct AnalyzerTraining {
  Path treebank;
  std::vector<Path> texts;  ///< Raw text in the same language. May be empty.
  std::optional<Path> wordNet;
  uint32_t epochs = 30;
  uint32_t hidden = 48;
  uint32_t forms = 40'000;
  uint64_t seed = 1;
};

/// Returns an analyzer file. With raw text, a large network learns the treebank and parses a sample of the
/// text, and the small one that is kept learns from both. The result does not depend on the number of
/// threads.
std::string trainAnalyzer(const AnalyzerTraining& settings);

}  // namespace kenning
