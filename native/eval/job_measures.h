// How well similarities alone do a user's job: finding, routing and grouping.
#pragma once

#include "eval/evaluate.h"

namespace kenning {

/// For each search, 1 / the place of its first right text, or 0 past `Benchmark::places`. Equal scores keep
/// the list's order.
std::vector<double> scoreSearches(const Benchmark& benchmark, const Similarity& similarity);

/// For each test, 1 if it is routed rightly: to the label whose examples' mean is nearest, or to none if that
/// is under the threshold that is best in hindsight.
std::vector<double> scoreRouting(const Benchmark& benchmark, const Similarity& similarity);

/// Groups the examples by k-means, told how many labels there are, and gives each one's group.
std::vector<uint32_t> groupExamples(const Benchmark& benchmark, const Similarity& similarity);

/// The mutual information of two labellings, over the mean of their entropies.
double normalizedMutualInformation(std::span<const uint32_t> a, std::span<const uint32_t> b);

}  // namespace kenning
