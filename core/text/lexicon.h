#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "format/container.h"
#include "format/hash.h"

namespace kenning {

/// A set of strings kept as 16-bit fingerprints in hash buckets, at about 2.5 bytes a string. One absent
/// string in 16,000 is taken for a member.
class FingerprintSet {
 public:
  struct Place {
    uint32_t bucket;
    uint16_t fingerprint;
  };

  static constexpr size_t kStringsPerBucket = 4;

  static Place placeOf(std::string_view text, size_t buckets) {
    const uint64_t hash = hashBytes(text);
    return {static_cast<uint32_t>((hash >> 32U) * buckets >> 32U), static_cast<uint16_t>(hash)};
  }

  FingerprintSet() = default;
  explicit FingerprintSet(SectionReader& section);

  /// The member's position, or `kNone`.
  [[nodiscard]] uint32_t find(std::string_view text) const;
  [[nodiscard]] size_t size() const { return fingerprints_.size(); }

 private:
  std::vector<uint32_t> bucketStarts_;
  std::span<const uint16_t> fingerprints_;
};

/// What the corpus says of each common word form: three codes for the words that it stands between, and one
/// for the tags that it takes.
class Lexicon {
 public:
  static constexpr std::string_view kSection = "FORMS";
  using Codes = std::array<uint8_t, 4>;

  explicit Lexicon(const Container& file);

  /// Null for an unlisted form.
  [[nodiscard]] const Codes* find(std::string_view form) const;
  [[nodiscard]] bool contains(std::string_view form) const { return find(form) != nullptr; }

 private:
  FingerprintSet forms_;
  std::span<const Codes> codes_;
};

}  // namespace kenning
