// The encoder's first steps depend on a term's rows alone, and are over half of its work. Common words come
// again and again, so their results are kept.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "format/string_table.h"

namespace kenning {

class TermMemory {
 public:
  /// Forgets all if `owner` has changed. The table is made only once enough terms have come to repay it.
  void prepare(uint64_t owner, size_t width, size_t terms) {
    if (owner != owner_) *this = {};
    owner_ = owner;
    width_ = width;
    termsSeen_ += terms;
    if (!keys_.empty() || termsSeen_ < kTermsBeforeUse) return;
    values_.resize(kPlaces * width);
    keys_.assign(kPlaces, {kNone, kNone, kNone});
  }

  /// Null unless the term's values are kept.
  [[nodiscard]] const float* find(std::span<const uint32_t> rows) const {
    const auto [key, place] = placeOf(rows);
    return place < keys_.size() && keys_[place] == key ? &values_[place * width_] : nullptr;
  }

  /// Where to write the term's values, in place of another's. Null for a term that cannot be kept.
  float* replace(std::span<const uint32_t> rows) {
    const auto [key, place] = placeOf(rows);
    if (place >= keys_.size()) return nullptr;
    keys_[place] = key;
    return &values_[place * width_];
  }

 private:
  /// A word, its form and a pair.
  using Key = std::array<uint32_t, 3>;

  static constexpr unsigned kBitsOfPlace = 11;
  static constexpr size_t kPlaces = size_t{1} << kBitsOfPlace;
  static constexpr size_t kTermsBeforeUse = kPlaces;

  static std::pair<Key, size_t> placeOf(std::span<const uint32_t> rows) {
    Key key{kNone, kNone, kNone};
    if (rows.empty() || rows.size() > key.size()) return {key, kPlaces};
    std::ranges::copy(rows, key.begin());
    // Words are numbered commonest first, so the common ones never take one another's places.
    constexpr uint32_t kOdd = 0x9E3779B1U;
    return {key, (key[0] + (((key[1] + 1) * kOdd + key[2] + 1) * kOdd >> (32 - kBitsOfPlace))) % kPlaces};
  }

  uint64_t owner_ = 0;
  size_t width_ = 0;
  size_t termsSeen_ = 0;
  std::vector<Key> keys_;
  std::vector<float> values_;
};

}  // namespace kenning
