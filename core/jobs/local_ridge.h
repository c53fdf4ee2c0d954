// Kernel ridge regression on a text's nearest examples alone. It needs no training, and is as good as the
// regression on all of them.
#pragma once

#include "jobs/finder.h"

namespace kenning {

/// One thread uses one at a time.
class LocalRidge {
 public:
  explicit LocalRidge(const FixedTexts& examples) : examples_(examples), finder_(examples) {}

  /// The nearest of the examples that `allows`, each with its weight in the text's outputs. None for a text
  /// with no word in it.
  std::vector<Scored> weightsFor(std::string_view text, const std::function<bool(uint32_t)>& allows);

 private:
  struct Use {
    uint32_t text;
    float weight;
    uint32_t next;  // Of the same word.
  };

  void addWords(uint32_t text, std::span<const Scored> words, Eigen::MatrixXf& overlaps);

  const FixedTexts& examples_;
  Finder finder_;
  ankerl::unordered_dense::map<uint32_t, uint32_t> lastUseOf_;
  std::vector<Use> uses_;
};

}  // namespace kenning
