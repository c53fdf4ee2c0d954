#pragma once

#include <cstdint>
#include <vector>

#include "papers/path.h"

namespace kenning {

/// A path in the high half and a word in the low half. The window space has only the empty path.
using FeatureKey = uint64_t;

constexpr FeatureKey featureKey(DependencyPath path, uint32_t word) {
  return uint64_t{path.bits()} << 32U | word;
}
constexpr DependencyPath pathOf(FeatureKey key) { return DependencyPath(static_cast<uint32_t>(key >> 32U)); }
constexpr uint32_t wordOf(FeatureKey key) { return static_cast<uint32_t>(key); }

struct WeightedFeature {
  FeatureKey key;
  float weight;

  bool operator==(const WeightedFeature&) const = default;
};

/// In ascending order of key.
using SparseVector = std::vector<WeightedFeature>;

/// How an intersection combines the two weights of a shared feature.
enum class Merge : uint8_t { Add, Min, Product };

/// A dependent's vector as its head by `relation` sees it.
SparseVector offset(const SparseVector& vector, Relation relation);

SparseVector unite(const SparseVector& a, const SparseVector& b);
SparseVector intersect(const SparseVector& a, const SparseVector& b, Merge merge);

/// Gives the vector length 1, unless it is empty.
void normalize(SparseVector& vector);

float dot(const SparseVector& a, const SparseVector& b);

/// 0 if the vector lacks the feature.
float weightOf(const SparseVector& vector, FeatureKey key);

}  // namespace kenning
