#pragma once

#include "eval/evaluate.h"
#include "stages/stages.h"

namespace kenning {

/// A count space with neighbours for the benchmarks' words alone, which is quick enough to make for each
/// setting of a grid search. It is scored by the code that scores a stored model.
class TrialSpace {
 public:
  TrialSpace(Stages& stages, CountKind kind, const CountRecipe& settings,
             std::span<const Benchmark> benchmarks);

  /// With the benchmark's own phrase types.
  [[nodiscard]] Similarity similarity(const Benchmark& benchmark, SparseSettings settings) const;

  [[nodiscard]] SparseVector compose(const Benchmark::Text& text, SparseSettings settings,
                                     Scratch& scratch) const;
  [[nodiscard]] const SparseSpace& space() const { return *space_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return *vocabulary_; }

 private:
  bool typed_;
  OwnedVocabulary vocabulary_;
  Speller speller_;
  Reader reader_;
  std::unique_ptr<OwnedContainer> file_;
  std::unique_ptr<SparseSpace> space_;
};

}  // namespace kenning
