// Unit vectors in 8 bits a value, each with a 256-bit signature whose Hamming distances estimate angles.
// A search scans the signatures, and scores exactly only what could be among the best.
#pragma once

#include "engine.h"
#include "search/signature.h"

namespace kenning {

/// Refuses more than `kMaxIndexTexts`.
void requireListWithinLimit(size_t texts);

class VectorStore {
 public:
  /// A vector, ready to be compared with the rows.
  struct Probe {
    explicit Probe(const DenseRef& vector);

    std::array<int16_t, kMaxDimensions> values;
    Signature signature;
    bool isZero;
  };

  explicit VectorStore(size_t dimensions) : width_(widthFor(dimensions)) {}

  [[nodiscard]] uint32_t size() const { return size_; }

  /// New rows are zeros. After a failure, call it again with the old size.
  void resize(size_t size);

  /// Different rows may be set from different threads.
  void set(uint32_t row, const DenseRef& vector);

  /// Adds a row for each text.
  void embedAll(const Engine& engine, const Query& query, Texts texts, const Runner& runner);
  void copyRow(const VectorStore& from, uint32_t row);

  /// Writes the row with length 1, or zeros.
  void decode(uint32_t row, DenseRef out) const;

  [[nodiscard]] float cosine(const Probe& probe, uint32_t row) const;
  [[nodiscard]] float cosine(uint32_t a, uint32_t b) const;

  /// False for the row of a text with no word in it.
  [[nodiscard]] bool hasDirection(uint32_t row) const { return length(row) != 0; }
  [[nodiscard]] std::vector<uint32_t> rowsWithDirection() const;
  [[nodiscard]] Signature signature(size_t row) const {
    const auto& [first, second] = blocks_[row / kBlockRows].halves;
    return {first[row % kBlockRows][0], first[row % kBlockRows][1], second[row % kBlockRows][0],
            second[row % kBlockRows][1]};
  }

  /// Visits each row that may have a cosine of at least `least()`, roughly the nearest first. `least` may
  /// rise as they are visited. Such a row is missed less than once in 100.
  void forEachNear(const Probe& probe, const std::function<float()>& least,
                   const std::function<void(uint32_t)>& visit) const;

  /// About how many bytes `write` adds.
  [[nodiscard]] size_t bytes() const { return size_ * (width_ + sizeof(Signature) + sizeof(uint16_t) + 1); }
  void write(ContainerWriter& out) const;
  void read(SectionReader& section, size_t count);

 private:
  /// Rows are kept in blocks, so that growing never copies them or doubles their memory.
  static constexpr size_t kBlockRows = 1024;
  static constexpr float kLengthParts = 16;
  using Half = std::array<uint64_t, 2>;
  struct Block {
    std::array<std::vector<Half>, 2> halves;  // Of the signatures. A scan reads only the first.
    std::vector<uint16_t> lengths;            // Of the codes, in sixteenths.
    std::vector<int8_t> codes;
  };

  void setSignature(size_t row, const Signature& signature);

  [[nodiscard]] const int8_t* codes(size_t row) const {
    return &blocks_[row / kBlockRows].codes[row % kBlockRows * width_];
  }
  [[nodiscard]] uint16_t length(size_t row) const {
    return blocks_[row / kBlockRows].lengths[row % kBlockRows];
  }
  [[nodiscard]] float scale(size_t row) const {
    return kLengthParts / std::max(1.0F, static_cast<float>(length(row)));
  }

  size_t width_;
  uint32_t size_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace kenning
