// Distributional inference: Algorithm 1 of Kober et al. 2016, for any kind of vector.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace kenning {

struct Scored {
  uint32_t id;
  float score;
};

inline bool isBetter(const Scored& a, const Scored& b) {
  return a.score != b.score ? a.score > b.score : a.id < b.id;
}

/// Moves the `limit` best of `items` to the front, in any order, and returns how many they are.
inline size_t putBestFirst(std::span<Scored> items, size_t limit) {
  if (limit >= items.size()) return items.size();
  std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(limit),
                           [](auto& a, auto& b) { return isBetter(a, b); });
  return limit;
}

/// The `limit` best of `items`, best first, and by id where scores are equal.
inline void keepBest(std::vector<Scored>& items, size_t limit) {
  items.resize(putBestFirst(items, limit));
  std::ranges::sort(items, [](auto& a, auto& b) { return isBetter(a, b); });
}

/// The `limit` highest of `scores` that are above `floor`, with their positions as ids.
inline std::vector<Scored> bestOf(std::span<const float> scores, size_t limit, float floor) {
  std::vector<Scored> best;
  for (uint32_t id = 0; id < scores.size() && limit > 0; ++id) {
    if (!(scores[id] > floor)) continue;
    best.push_back({id, scores[id]});
    if (best.size() / 2 >= limit) {
      keepBest(best, limit);
      floor = best.back().score;
    }
  }
  keepBest(best, limit);
  return best;
}

/// How many of the neighbours, nearest first, lie in the density window: within 1.1 times the nearest one's
/// cosine distance.
inline size_t densityWindow(std::span<const Scored> nearest) {
  constexpr float kWidening = 1.1F;
  return static_cast<size_t>(std::ranges::count_if(nearest, [&](const Scored& neighbor) {
    return 1 - neighbor.score <= kWidening * std::max(0.0F, 1 - nearest[0].score);
  }));
}

/// The first `count` of `nearest`, each with the paper's weight of 1.
inline std::vector<Scored> withEqualWeights(std::vector<Scored> nearest, size_t count) {
  nearest.resize(std::min(count, nearest.size()));
  for (Scored& neighbor : nearest) neighbor.score = 1;
  return nearest;
}

/// Lines 4 to 6: calls `add(word, weight)` with `alpha` for the word, and with each neighbour's score.
/// By default `alpha` is the neighbours' total, which is their number when each has the paper's weight of 1.
template <class Add>
void infer(uint32_t word, std::span<const Scored> neighbors, std::optional<float> alpha, const Add& add) {
  float total = 0;
  for (const Scored& neighbor : neighbors) {
    add(neighbor.id, neighbor.score);
    total += std::abs(neighbor.score);
  }
  add(word, neighbors.empty() ? 1 : alpha.value_or(total));
}

/// The whole algorithm. `Space` is copyable, and has `size()`, a `Sum` from `newSum()`, `add(sum, word,
/// weight)` and `store(word, sum)`, which also empties the sum. `online` lets later words see the enriched
/// earlier ones.
template <class Space, class NeighborsOf>
void enrich(Space& space, const NeighborsOf& neighborsOf, std::optional<float> alpha, bool online) {
  const std::optional<Space> original = online ? std::nullopt : std::optional(space);
  const Space& source = original ? *original : space;
  auto sum = space.newSum();
  for (uint32_t word = 0; word < space.size(); ++word) {
    infer(word, neighborsOf(word), alpha, [&](uint32_t id, float weight) { source.add(sum, id, weight); });
    space.store(word, sum);
  }
}

}  // namespace kenning
