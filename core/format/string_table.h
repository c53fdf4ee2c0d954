#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "format/container.h"

namespace kenning {

/// The id of nothing: a word that is not in a table, or the head of a root.
inline constexpr uint32_t kNone = UINT32_MAX;

/// The library's own hash needs 128-bit products, which WebAssembly lacks. Nothing stored depends on this
/// one.
struct WordHash {
  using is_avalanching = void;

  uint64_t operator()(std::string_view text) const {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15U;
    uint64_t hash = text.size();
    const auto mix = [&hash](uint32_t part) { hash = (std::rotl(hash, 29) ^ part) * kOdd; };
    const auto fourAt = [text](size_t at) {
      uint32_t part = 0;
      std::memcpy(&part, &text[at], sizeof part);
      return part;
    };
    if (text.size() < 4) {
      for (const char byte : text) mix(static_cast<uint8_t>(byte));
    } else {
      for (size_t at = 0; at + 4 < text.size(); at += 4) mix(fourAt(at));
      mix(fourAt(text.size() - 4));
    }
    return hash ^ hash >> 32U;
  }
};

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
  ankerl::unordered_dense::set<std::string_view, WordHash> strings_;
};

}  // namespace kenning
