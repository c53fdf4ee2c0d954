#include "eval/statistics.h"

#include <Eigen/Core>
#include <algorithm>

#include "io/parallel.h"
#include "random.h"

namespace kenning {

double pearson(std::span<const double> x, std::span<const double> y) {
  if (x.empty()) return 0;
  const auto direction = [](std::span<const double> values) -> Eigen::VectorXd {
    const Eigen::Map<const Eigen::ArrayXd> all(values.data(), std::ssize(values));
    return (all - all[0] - (all - all[0]).mean()).matrix().normalized();
  };
  return direction(x).dot(direction(y));
}

std::vector<double> ranksOf(std::span<const double> values) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(values.size());
  for (const double value : values) order.emplace_back(value, order.size());
  std::ranges::sort(order, {}, &std::pair<double, size_t>::first);
  std::vector<double> ranks(values.size());
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    end = begin + 1;
    while (end < order.size() && order[end].first == order[begin].first) ++end;
    for (size_t i = begin; i < end; ++i) ranks[order[i].second] = static_cast<double>(begin + end + 1) / 2;
  }
  return ranks;
}

Estimate bootstrap(std::span<const std::vector<size_t>> groups, size_t resamples,
                   const std::function<double(std::span<const size_t>)>& statistic) {
  std::vector<double> values(resamples + 1);
  forEachRun(values.size(), 1, [&](size_t run, size_t) {
    Random random(1, run);
    for (const std::vector<size_t>& group : groups) {
      std::vector<size_t> sample = group;
      if (run > 0) std::ranges::generate(sample, [&] { return group[random.below(group.size())]; });
      values[run] += statistic(sample) / static_cast<double>(groups.size());
    }
  });
  if (resamples == 0) return {values[0], values[0], values[0]};
  std::sort(values.begin() + 1, values.end());
  return {values[0], values[1 + resamples / 40], values[resamples - resamples / 40]};
}

}  // namespace kenning
