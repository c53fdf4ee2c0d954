// Public evaluation sets, read as their authors publish them, and job sets (see docs/command-line.md).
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

  /// A text, and the positions among `candidates` of those that it should find.
  struct Search {
    uint32_t text;
    std::vector<uint32_t> right;
  };

  std::string name;
  std::vector<Text> texts;
  std::vector<Pair> pairs;
  std::vector<Candidate> candidates;
  std::vector<Question> questions;
  bool ranksAll = false;  ///< Whether questions are scored by average precision, and not by the top answer.
  std::vector<Search> searches;
  size_t places = 1;                ///< How many of a search's results count.
  std::vector<Candidate> examples;  ///< Labelled texts to route by or, if there are no tests, to group.
  std::vector<Candidate> tests;     ///< Their label is `kNone` if no route is right.

  [[nodiscard]] size_t items() const {
    return pairs.size() + questions.size() + searches.size() + (tests.empty() ? examples : tests).size();
  }
};

/// Which of Mitchell and Lapata's participants count.
struct Participants {
  uint32_t first = 0;
  uint32_t last = UINT32_MAX;
};

Benchmark readBenchmark(const Path& path, Participants participants = {});

}  // namespace kenning
