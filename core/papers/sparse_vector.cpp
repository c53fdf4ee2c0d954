#include "papers/sparse_vector.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace kenning {
namespace {

/// Calls `visit(a's, b's)` for each shared feature. Stepping without branches avoids most mispredictions.
template <class Visit>
void forEachShared(const SparseVector& a, const SparseVector& b, const Visit& visit) {
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const FeatureKey left = a[i].key;
    const FeatureKey right = b[j].key;
    if (left == right) visit(a[i], b[j]);
    i += static_cast<size_t>(left <= right);
    j += static_cast<size_t>(right <= left);
  }
}

}  // namespace

SparseVector offset(const SparseVector& vector, Relation relation) {
  // Paths that gain a step keep their order, and so do those that lose one.
  std::array<SparseVector, 2> runs;
  for (auto begin = vector.begin(), end = begin; begin != vector.end(); begin = end) {
    const DependencyPath path = pathOf(begin->key);
    end = std::find_if(begin, vector.end(),
                       [path](const WeightedFeature& next) { return pathOf(next.key) != path; });
    const auto moved = path.offset(relation);
    if (!moved) continue;
    SparseVector& run = runs[moved->length() < path.length() ? 1 : 0];
    for (const auto& [key, weight] : std::span(begin, end))
      run.push_back({featureKey(*moved, wordOf(key)), weight});
  }
  return unite(runs[0], runs[1]);
}

SparseVector unite(const SparseVector& a, const SparseVector& b) {
  SparseVector sum;
  sum.reserve(a.size() + b.size());
  auto i = a.begin();
  auto j = b.begin();
  while (i != a.end() && j != b.end()) {
    const bool takeLeft = i->key <= j->key;
    const bool takeRight = j->key <= i->key;
    sum.push_back({std::min(i->key, j->key),
                   i->weight * static_cast<float>(takeLeft) + j->weight * static_cast<float>(takeRight)});
    i += static_cast<ptrdiff_t>(takeLeft);
    j += static_cast<ptrdiff_t>(takeRight);
  }
  sum.insert(sum.end(), i, a.end());
  sum.insert(sum.end(), j, b.end());
  return sum;
}

SparseVector intersect(const SparseVector& a, const SparseVector& b, Merge merge) {
  SparseVector shared;
  forEachShared(a, b, [&](const WeightedFeature& left, const WeightedFeature& right) {
    const float x = left.weight;
    const float y = right.weight;
    shared.push_back(
        {left.key, merge == Merge::Add ? x + y : (merge == Merge::Min ? std::min(x, y) : x * y)});
  });
  return shared;
}

void normalize(SparseVector& vector) {
  double energy = 0;
  for (const auto& [key, weight] : vector) energy += static_cast<double>(weight) * weight;
  if (energy == 0 || !std::isfinite(energy)) vector.clear();
  const double scale = 1 / std::sqrt(energy);
  for (auto& [key, weight] : vector) weight = static_cast<float>(weight * scale);
}

float dot(const SparseVector& a, const SparseVector& b) {
  double sum = 0;
  forEachShared(a, b,
                [&sum](const WeightedFeature& x, const WeightedFeature& y) { sum += x.weight * y.weight; });
  return static_cast<float>(sum);
}

float weightOf(const SparseVector& vector, FeatureKey key) {
  const auto found = std::ranges::lower_bound(vector, key, {}, &WeightedFeature::key);
  return found != vector.end() && found->key == key ? found->weight : 0;
}

}  // namespace kenning
