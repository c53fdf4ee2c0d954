// Public evaluation sets, read as their authors publish them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/files.h"
#include "text/grammar.h"

namespace kenning {

struct Benchmark {
  struct Text {
    std::string text;
    std::optional<PhraseType> type;
  };

  /// Two positions in `texts`, and each rating that people gave them.
  struct Pair {
    uint32_t a, b;
    std::vector<double> ratings;
  };

  /// A text, and candidates of which some are right.
  struct Question {
    uint32_t text;
    std::vector<uint32_t> candidates;
    std::vector<bool> right;
  };

  std::string name;
  std::vector<Text> texts;
  std::vector<Pair> pairs;
  std::vector<Question> questions;
  bool ranksAll = false;  ///< Whether questions are scored by average precision, and not by the top answer.
};

/// Which of Mitchell and Lapata's participants count.
struct Participants {
  uint32_t first = 0;
  uint32_t last = UINT32_MAX;
};

Benchmark readBenchmark(const Path& path, Participants participants = {});

}  // namespace kenning
