// Shifted positive pointwise mutual information: equation 1 of Kober et al. 2016.
#pragma once

#include <ankerl/unordered_dense.h>

#include <span>
#include <vector>

#include "papers/sparse_vector.h"

namespace kenning {

/// Takes every word's counts once through `addTotals`, and can then weigh any word's.
class Ppmi {
 public:
  /// With `perPath`, probabilities are conditional on the feature's path, as in the authors' toolkit.
  Ppmi(float shift, bool perPath) : shift_(shift), perPath_(perPath) {}

  void addTotals(const SparseVector& counts);

  /// Forgets all but about the `count` commonest features, which then get no weight.
  void keepCommonest(size_t count);

  /// The features whose weight is above 0. If there are more than `limit`, keeps those with the highest
  /// weight times squared log count, since a rare feature's high weight is mostly chance.
  [[nodiscard]] SparseVector weigh(const SparseVector& counts, size_t limit) const;

  [[nodiscard]] size_t featureCount() const { return featureTotals_.size(); }

 private:
  [[nodiscard]] uint32_t groupOf(FeatureKey key) const { return perPath_ ? pathOf(key).bits() : 0; }

  float shift_;
  bool perPath_;
  ankerl::unordered_dense::map<FeatureKey, double> featureTotals_;
  ankerl::unordered_dense::map<uint32_t, double> groupTotals_;
};

}  // namespace kenning
