// The events that the count spaces count.
#pragma once

#include <span>
#include <vector>

#include "papers/sparse_vector.h"
#include "train/encoded_token.h"

namespace kenning {

/// A word and one of its features in 64 bits, which sort by word and then by feature.
class Cooccurrence {
 public:
  static constexpr uint32_t kWordBits = 20;
  static constexpr uint32_t kMaxWords = 1U << kWordBits;
  static constexpr size_t kMaxOrder = 3;

  static constexpr uint64_t pack(uint32_t word, DependencyPath path, uint32_t other) {
    return uint64_t{word} << (64 - kWordBits) | uint64_t{path.bits() >> 8U} << kWordBits | other;
  }
  static constexpr uint32_t word(uint64_t packed) {
    return static_cast<uint32_t>(packed >> (64 - kWordBits));
  }
  static constexpr FeatureKey feature(uint64_t packed) {
    return featureKey(DependencyPath(static_cast<uint32_t>(packed >> kWordBits << 8U)),
                      static_cast<uint32_t>(packed % kMaxWords));
  }
};

/// Adds each word's co-occurrence with itself, and with every word that a reduced path of at most `order`
/// steps reaches. Only words with `counted[word]` take part, though a path may pass through others.
void addTypedCooccurrences(std::span<const EncodedToken> tokens, size_t order,
                           const std::vector<bool>& counted, std::vector<uint64_t>& out);

/// Adds each word's co-occurrence with those up to `window` counted words away in its paragraph.
void addWindowCooccurrences(std::span<const EncodedToken> tokens, size_t window,
                            const std::vector<bool>& counted, std::vector<uint64_t>& out);

}  // namespace kenning
