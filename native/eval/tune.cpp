#include "eval/tune.h"

#include <fmt/format.h>

#include <map>

namespace kenning {
namespace {

constexpr size_t kOtherText = kPhraseTypeCount;

/// The mean score of each kind of text that the benchmarks have. Untyped pairs are "other" text.
std::map<size_t, double> scoresByKind(const TrialSpace& trial, const SparseSettings& settings,
                                      std::span<const Benchmark> benchmarks) {
  std::map<size_t, std::pair<double, double>> totals;
  for (const Benchmark& benchmark : benchmarks) {
    const std::vector<Measure> measures = evaluate(benchmark, trial.similarity(benchmark, settings), 0);
    const bool pooled = measures.back().name == "pooled";
    for (const Measure& measure : measures) {
      const bool whole = measure.group == "all";
      if (measure.name == "pearson" || (pooled && measure.name == "spearman") ||
          (whole && measures[0].group != "all"))
        continue;
      const auto type = whole ? benchmark.texts[0].type : phraseTypeNamed(measure.group);
      auto& [sum, count] = totals[type ? static_cast<size_t>(*type) : kOtherText];
      sum += measure.estimate.value;
      ++count;
    }
  }
  std::map<size_t, double> means;
  for (const auto& [kind, total] : totals) means[kind] = total.first / total.second;
  return means;
}

/// Sets the best numbers of neighbours, and returns the mean score of the better composition.
double tuneNeighbors(const TrialSpace& trial, Merge merge, std::span<const uint32_t> counts,
                     std::span<const Benchmark> benchmarks, SparseSpace::NeighborCounts& chosen) {
  double bestMean = -1;
  for (const size_t composition : {0, 1}) {
    std::map<size_t, double> best;
    for (const uint32_t count : counts) {
      const SparseSettings settings{.intersection = composition == 1 ? std::optional(merge) : std::nullopt,
                                    .neighbors = count,
                                    .alpha = {}};
      for (const auto& [kind, score] : scoresByKind(trial, settings, benchmarks)) {
        if (!best.contains(kind) || score > best[kind])
          std::tie(best[kind], chosen[composition][kind]) = std::tie(score, count);
      }
    }
    double mean = 0;
    for (const auto& [kind, score] : best) mean += score / static_cast<double>(best.size());
    bestMean = std::max(bestMean, mean);
    for (size_t kind = 0; kind < kOtherText && best.contains(kOtherText); ++kind) {
      if (!best.contains(kind)) chosen[composition][kind] = chosen[composition][kOtherText];
    }
  }
  return bestMean;
}

}  // namespace

CountRecipe tuneCountSpace(Stages& stages, CountKind kind, const TuningGrid& grid,
                           std::span<const Benchmark> development) {
  const bool typed = kind == CountKind::Typed;
  CountRecipe trial = typed ? stages.inputs().recipe.apt : stages.inputs().recipe.window;
  trial.storedNeighbors = std::ranges::max(grid.neighbors);
  CountRecipe best = trial;
  double bestScore = -2;
  for (const uint32_t reach : typed ? std::vector{trial.reach} : grid.windows) {
    for (const float shift : grid.shifts) {
      std::tie(trial.reach, trial.shift) = std::tie(reach, shift);
      const double score =
          tuneNeighbors(TrialSpace(stages, kind, trial, development), typed ? Merge::Add : Merge::Product,
                        grid.neighbors, development, trial.neighbors);
      fmt::print(stderr, "  {} {}, shift {}: {:.3f}\n", typed ? "order" : "window", reach, shift, score);
      if (score > bestScore) std::tie(best, bestScore) = std::tie(trial, score);
    }
  }
  best.storedNeighbors = std::max(std::ranges::max(best.neighbors[0]), std::ranges::max(best.neighbors[1]));
  return best;
}

}  // namespace kenning
