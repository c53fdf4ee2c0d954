#pragma once

#include <Eigen/Core>
#include <vector>

#include "random.h"

namespace kenning {

struct Grouping {
  std::vector<uint32_t> groups;  ///< For each point.
  Eigen::MatrixXf sums;          ///< Of each group's points.

  /// The sum of the points' cosines with their groups' means.
  [[nodiscard]] float fit() const { return sums.colwise().norm().sum(); }

  /// From -1 to 1: how much nearer a point is, on average, to its group's others than to the next group.
  [[nodiscard]] float silhouette(const Eigen::MatrixXf& points) const;
};

/// Spherical k-means from the seeds of k-means++: the best fit of so many tries. The columns of `points` have
/// length 1. A group is empty only if there are fewer distinct points than groups.
Grouping groupByKMeans(const Eigen::MatrixXf& points, Eigen::Index count, int tries, Random& random);

}  // namespace kenning
