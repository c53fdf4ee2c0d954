#pragma once

#include <functional>
#include <span>
#include <vector>

namespace kenning {

/// 0 if either side is constant.
double pearson(std::span<const double> x, std::span<const double> y);

/// From 1. Equal values share their mean rank.
std::vector<double> ranksOf(std::span<const double> values);

inline double spearman(std::span<const double> x, std::span<const double> y) {
  return pearson(ranksOf(x), ranksOf(y));
}

struct Estimate {
  double value = 0;
  double low = 0;  ///< A 95% percentile bootstrap interval.
  double high = 0;
};

/// The mean over the groups of `statistic`, where each group's items are resampled apart. The seed is fixed.
Estimate bootstrap(std::span<const std::vector<size_t>> groups, size_t resamples,
                   const std::function<double(std::span<const size_t>)>& statistic);

}  // namespace kenning
