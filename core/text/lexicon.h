#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "format/container.h"
#include "format/hash.h"

namespace kenning {

/// What the corpus says of each common word form: three codes for the words that it stands between, and one
/// for the tags that it takes. A form is kept as a 16-bit fingerprint in a hash bucket, so one absent form in
/// 16,000 is taken for a member.
class Lexicon {
 public:
  static constexpr std::string_view kSection = "FORMS";
  static constexpr size_t kFormsPerBucket = 4;
  using Codes = std::array<uint8_t, 4>;

  struct Place {
    uint32_t bucket;
    uint16_t fingerprint;
  };

  static Place placeOf(std::string_view form, size_t buckets) {
    const uint64_t hash = hashBytes(form);
    return {static_cast<uint32_t>((hash >> 32U) * buckets >> 32U), static_cast<uint16_t>(hash)};
  }

  /// With no form in it.
  Lexicon() : bucketStarts_(2) {}
  explicit Lexicon(const Container& file);

  [[nodiscard]] bool empty() const { return codes_.empty(); }

  /// Null for an unlisted form.
  [[nodiscard]] const Codes* find(std::string_view form) const;
  [[nodiscard]] bool contains(std::string_view form) const { return find(form) != nullptr; }

 private:
  std::vector<uint32_t> bucketStarts_;
  std::span<const uint16_t> fingerprints_;
  std::span<const Codes> codes_;
};

}  // namespace kenning
