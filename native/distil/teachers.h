// What an encoder learns from: texts with other models' vectors of them.
#pragma once

#include "corpus/npy_file.h"

namespace kenning {

class Teachers {
 public:
  /// Each file has a row for each text, or for each line if some are blank. A missing weight is 1.
  Teachers(const Path& textFile, const std::string& field, std::span<const Path> files,
           std::span<const float> weights);

  [[nodiscard]] Index dimensions() const;

  /// For each of these texts a column of length 1: the teachers' vectors, one above another.
  [[nodiscard]] Matrix vectorsOf(std::span<const uint32_t> wanted) const;

  std::vector<std::string> texts;

 private:
  struct Teacher {
    NpyFile file;
    float length;
  };

  std::vector<Teacher> teachers_;
  std::vector<uint32_t> lines_;  // Of each text, from 0.
};

}  // namespace kenning
