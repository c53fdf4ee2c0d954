#include "jobs/k_means.h"

#include <algorithm>
#include <utility>

namespace kenning {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr int kMostRounds = 20;

/// Of so many draws for a seed, the one that brings the points nearest is kept.
constexpr int kDrawsForSeed = 3;

MatrixXf seedsAmong(const MatrixXf& points, Index count, Random& random) {
  MatrixXf seeds(points.rows(), count);
  VectorXf distances = VectorXf::Constant(points.cols(), 2);
  VectorXf cosines;
  for (auto seed : seeds.colwise()) {
    VectorXf best;
    for (int draw = 0; draw < kDrawsForSeed; ++draw) {
      Index point = 0;
      for (float left = random.uniform() * distances.sum();
           point + 1 < points.cols() && (left -= distances[point]) >= 0;)
        ++point;
      cosines.noalias() = points.transpose() * points.col(point);
      cosines = (1 - cosines.array()).max(0).min(distances.array());
      if (draw > 0 && cosines.sum() >= best.sum()) continue;
      best = cosines;
      seed = points.col(point);
    }
    distances = best;
  }
  return seeds;
}

Grouping groupFrom(MatrixXf centres, const MatrixXf& points) {
  Grouping grouping{std::vector<uint32_t>(static_cast<size_t>(points.cols()), UINT32_MAX),
                    MatrixXf(centres.rows(), centres.cols())};
  VectorXf cosines;
  for (int round = 0, moves = 1; round < kMostRounds && moves > 0; ++round) {
    moves = 0;
    grouping.sums.setZero();
    for (Index point = 0; uint32_t& group : grouping.groups) {
      cosines.noalias() = centres.transpose() * points.col(point);
      const auto nearest = static_cast<uint32_t>(std::ranges::max_element(cosines) - cosines.begin());
      moves += std::exchange(group, nearest) == nearest ? 0 : 1;
      grouping.sums.col(group) += points.col(point++);
    }
    for (Index group = 0; group < centres.cols(); ++group) {
      if (!grouping.sums.col(group).isZero(0)) centres.col(group) = grouping.sums.col(group).normalized();
    }
  }
  return grouping;
}

}  // namespace

float Grouping::silhouette(const MatrixXf& points) const {
  VectorXf sizes = VectorXf::Zero(sums.cols());
  for (const uint32_t group : groups) ++sizes[group];
  float total = 0;
  VectorXf cosines;
  for (Index point = 0; const uint32_t group : groups) {
    cosines.noalias() = sums.transpose() * points.col(point++);
    if (sizes[group] < 2) continue;
    const float within = 1 - (cosines[group] - 1) / (sizes[group] - 1);
    float between = 2;
    for (Index other = 0; other < sums.cols(); ++other) {
      if (std::cmp_not_equal(other, group) && sizes[other] > 0)
        between = std::min(between, 1 - cosines[other] / sizes[other]);
    }
    total += (between - within) / std::max({between, within, 1e-6F});
  }
  return total / static_cast<float>(points.cols());
}

Grouping groupByKMeans(const MatrixXf& points, Index count, int tries, Random& random) {
  Grouping best;
  for (int attempt = 0; attempt < tries; ++attempt) {
    Grouping next = groupFrom(seedsAmong(points, count, random), points);
    if (attempt == 0 || next.fit() > best.fit()) best = std::move(next);
  }
  return best;
}

}  // namespace kenning
