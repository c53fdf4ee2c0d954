#pragma once

#include <functional>

#include "engine.h"
#include "eval/benchmark.h"
#include "eval/statistics.h"
#include "train/matrix.h"

namespace kenning {

/// The similarity of two of a benchmark's texts.
using Similarity = std::function<double(uint32_t a, uint32_t b)>;

/// From a unit vector for each text.
Similarity similarityOf(Matrix vectors);
Similarity similarityOf(std::vector<SparseVector> vectors);

/// Embeds each text once. With `givenTypes`, a text's type in the benchmark overrides the analyzer.
Similarity similarityOf(const Benchmark& benchmark, const Engine& model, Query query, bool givenTypes);

struct Measure {
  std::string group;  ///< "all", or a phrase type.
  /// "spearman" (against each pair's mean rating), "pooled", "pearson", "accuracy", "map", "mrr" or "nmi".
  std::string name;
  Estimate estimate;
};

/// Where the pairs have several types, "all" is the mean over the types, as in both papers.
std::vector<Measure> evaluate(const Benchmark& benchmark, const Similarity& similarity, size_t resamples);

/// Throws if there is no such measure.
double valueOf(const std::vector<Measure>& measures, std::string_view group, std::string_view name);

struct KnownShare {
  double known = 0;  ///< The share of texts whose words all have vectors.
  std::optional<double>
      rightTypes;  ///< The share of typed texts that the analyzer types as the benchmark does.
};

KnownShare coverageOf(const Benchmark& benchmark, const Engine& model);

struct Disagreement {
  size_t pair;
  double modelRank, humanRank;  ///< From 1 for the most alike, within the pair's type.
};

/// The pairs that the model and people rank most differently: Table 3 of Zhao et al. 2015.
std::vector<Disagreement> worstPairs(const Benchmark& benchmark, const Similarity& similarity, size_t count);

}  // namespace kenning
