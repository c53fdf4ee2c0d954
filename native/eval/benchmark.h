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

  /// A candidate is right for the questions that have its label.
  struct Candidate {
    uint32_t text, label;
  };

  /// A text, and its run of `candidates`, which many questions may share.
  struct Question {
    uint32_t text, label;
    size_t first, count;
  };

  std::string name;
  std::vector<Text> texts;
  std::vector<Pair> pairs;
  std::vector<Candidate> candidates;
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
