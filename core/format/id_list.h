#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "format/container.h"

namespace kenning {

/// Stored numbers below a known limit: 16 bits each if the limit allows, and otherwise 32.
class IdList {
 public:
  IdList() = default;

  IdList(SectionReader& section, size_t limit) {
    if (isNarrow(limit)) {
      narrow_ = section.array<uint16_t>();
    } else {
      wide_ = section.array<uint32_t>();
    }
    const auto below = [limit](size_t id) { return id < limit; };
    section.require(std::ranges::all_of(narrow_, below) && std::ranges::all_of(wide_, below),
                    "an id is out of range");
  }

  static void write(std::span<const uint32_t> ids, size_t limit, ContainerWriter& out) {
    if (isNarrow(limit)) {
      out.array(std::vector<uint16_t>(ids.begin(), ids.end()));
    } else {
      out.array(ids);
    }
  }

  [[nodiscard]] uint32_t operator[](size_t i) const { return wide_.empty() ? narrow_[i] : wide_[i]; }
  [[nodiscard]] size_t size() const { return narrow_.size() + wide_.size(); }

 private:
  static bool isNarrow(size_t limit) { return limit <= UINT16_MAX + 1; }

  std::span<const uint16_t> narrow_;
  std::span<const uint32_t> wide_;
};

/// Reads the offsets that cut `total` items into `count` consecutive runs: `count + 1` ascending numbers.
inline std::span<const uint32_t> readOffsets(SectionReader& section, size_t count, size_t total) {
  const auto offsets = section.array<uint32_t>(uint64_t{count} + 1);
  section.require(offsets.front() == 0 && offsets.back() == total && std::ranges::is_sorted(offsets),
                  "offsets are out of order");
  return offsets;
}

}  // namespace kenning
