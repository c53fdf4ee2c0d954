#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kenning {

/// Finds a sentence's best dependency tree with one root.
class TreeDecoder {
 public:
  /// Sums of this many scores, each within 2^22 of zero, fit in 32 bits.
  static constexpr size_t kMaxLength = 120;

  /// `scores[dependent * length + head]`; the root is its own head, in the scores and the result. Each token
  /// takes its best head if that makes a tree, and otherwise Eisner's algorithm gives the best projective
  /// one. `root` fixes the root unless it is `kNone`. The result lasts until the next call.
  std::span<const uint32_t> decode(std::span<const int32_t> scores, size_t length, uint32_t root);

 private:
  struct Span {
    uint32_t head;
    uint32_t end;
    bool complete;
  };

  bool takeBestHeads(std::span<const int32_t> scores);
  void fillChart(std::span<const int32_t> scores);
  void readChart(uint32_t root);

  size_t length_ = 0;
  std::vector<uint32_t> heads_;
  std::vector<uint32_t> visitedFrom_;
  // Indexed [head * length + end], but `completeByEnd_` [end * length + head], so that all reads are
  // contiguous.
  std::vector<int32_t> complete_, completeByEnd_, open_;
  std::vector<Span> pending_;
};

}  // namespace kenning
