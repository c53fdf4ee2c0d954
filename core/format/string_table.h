#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "format/container.h"

namespace kenning {

/// The id of nothing: a word that is not in a table, or the head of a root.
inline constexpr uint32_t kNone = UINT32_MAX;

/// A stored list of distinct strings, searchable by text. An id is a position in the list.
class StringTable {
 public:
  StringTable() = default;

  explicit StringTable(SectionReader& section) {
    std::vector<std::string_view> strings = section.strings();
    const size_t stored = strings.size();
    strings_.replace(std::move(strings));
    section.require(strings_.size() == stored, "a list repeats a string");
  }

  [[nodiscard]] uint32_t find(std::string_view text) const {
    const auto found = strings_.find(text);
    return found == strings_.end() ? kNone : static_cast<uint32_t>(found - strings_.begin());
  }

  [[nodiscard]] bool contains(std::string_view text) const { return strings_.contains(text); }
  [[nodiscard]] std::string_view operator[](size_t id) const { return strings_.values()[id]; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(strings_.size()); }
  [[nodiscard]] const std::vector<std::string_view>& all() const { return strings_.values(); }

 private:
  ankerl::unordered_dense::set<std::string_view> strings_;
};

}  // namespace kenning
