// Unit vectors in 8 bits a value, each with a 256-bit signature whose Hamming distances estimate angles.
// A search scans the signatures, and scores exactly only what could be among the best.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "dense/vector.h"
#include "format/container.h"
#include "inference.h"
#include "search/signature.h"

namespace kenning {

class VectorStore {
 public:
  explicit VectorStore(size_t width) : width_(width) {}

  [[nodiscard]] size_t size() const { return size_; }

  void add(const DenseRef& vector);
  void truncate(size_t size);

  /// The row stays, so that ids do not change, and is never found again.
  void remove(uint32_t id);
  [[nodiscard]] bool isRemoved(uint32_t id) const { return length(id) == kRemoved; }

  /// Best first. A true match is missed less than once in 100, and never in a small store.
  [[nodiscard]] std::vector<Scored> search(const DenseRef& query, size_t limit, float minScore) const;

  [[nodiscard]] float cosine(uint32_t a, uint32_t b) const;

  /// False for a removed row, and for that of a text with no word in it.
  [[nodiscard]] bool hasDirection(uint32_t id) const { return length(id) != 0 && !isRemoved(id); }
  [[nodiscard]] const Signature& signature(size_t id) const {
    return blocks_[id / kBlockRows].signatures[id % kBlockRows];
  }

  /// Writes the removed ids, and then the rows that `read` reads.
  void write(ContainerWriter& out) const;
  void read(SectionReader& section, size_t count, std::span<const uint32_t> removed);

 private:
  /// Rows are kept in blocks, so that growing never copies them or doubles their memory.
  static constexpr size_t kBlockRows = 1024;
  static constexpr uint16_t kRemoved = UINT16_MAX;
  static constexpr float kLengthParts = 16;
  struct Block {
    std::vector<Signature> signatures;
    std::vector<uint16_t> lengths;  // Of the codes, in sixteenths.
    std::vector<int8_t> codes;
  };

  void addCodes(std::span<const int8_t> codes, bool removed);
  [[nodiscard]] const int8_t* codes(size_t id) const {
    return &blocks_[id / kBlockRows].codes[id % kBlockRows * width_];
  }
  [[nodiscard]] uint16_t length(size_t id) const { return blocks_[id / kBlockRows].lengths[id % kBlockRows]; }
  [[nodiscard]] float scale(size_t id) const {
    return kLengthParts / std::max(1.0F, static_cast<float>(length(id)));
  }

  size_t width_;
  size_t size_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace kenning
