#include "train/ppmi.h"

#include <cmath>

#include "papers/inference.h"

namespace kenning {

void Ppmi::addTotals(const SparseVector& counts) {
  for (const auto& [key, count] : counts) {
    featureTotals_[key] += count;
    groupTotals_[groupOf(key)] += count;
  }
}

void Ppmi::keepCommonest(size_t count) {
  if (count >= featureTotals_.size()) return;
  auto entries = std::move(featureTotals_).extract();
  std::ranges::nth_element(
      entries, entries.begin() + static_cast<ptrdiff_t>(count),
      [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
  entries.resize(count);
  featureTotals_ = {entries.begin(), entries.end()};
}

SparseVector Ppmi::weigh(const SparseVector& counts, size_t limit) const {
  SparseVector weights;
  std::vector<Scored> importance;
  for (auto begin = counts.begin(), end = begin; begin != counts.end(); begin = end) {
    const uint32_t group = groupOf(begin->key);
    double wordTotal = 0;
    for (; end != counts.end() && groupOf(end->key) == group; ++end) wordTotal += end->weight;
    const double scale = groupTotals_.at(group) / wordTotal / shift_;
    for (const auto& [key, count] : std::span(begin, end)) {
      const auto total = featureTotals_.find(key);
      const double ratio = total == featureTotals_.end() ? 0 : scale * count / total->second;
      if (ratio <= 1) continue;
      const auto weight = static_cast<float>(std::log(ratio));
      importance.push_back(
          {static_cast<uint32_t>(weights.size()), weight * std::pow(std::log1p(count), 2.0F)});
      weights.push_back({key, weight});
    }
  }
  if (weights.size() <= limit) return weights;
  keepBest(importance, limit);
  std::ranges::sort(importance, {}, &Scored::id);
  SparseVector kept;
  kept.reserve(limit);
  for (const Scored& feature : importance) kept.push_back(weights[feature.id]);
  return kept;
}

}  // namespace kenning
