// A count space while it is being built.
#pragma once

#include <span>
#include <vector>

#include "papers/sparse_space.h"

namespace kenning {

/// A vector for each word, which is also a space for `enrich`.
struct SparseRows {
  std::vector<SparseVector> rows;

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(rows.size()); }
  [[nodiscard]] static SparseVector newSum() { return {}; }
  void add(SparseVector& sum, uint32_t word, float weight) const;

  /// The row keeps its size and total weight, with the heaviest features, or each pass would multiply them.
  void store(uint32_t word, SparseVector& sum);
};

/// The rows' distinct features in ascending order, and each row in those numbers.
struct NumberedRows {
  explicit NumberedRows(const SparseRows& space);

  [[nodiscard]] size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] std::span<const Scored> row(size_t word) const {
    return std::span(entries).subspan(offsets[word], offsets[word + 1] - offsets[word]);
  }

  std::vector<FeatureKey> features;
  std::vector<Scored> entries;
  std::vector<size_t> offsets{0};
};

/// Nearest rows by cosine, through an inverted index: a row meets only the rows that share a feature with it.
class SparseNeighbors {
 public:
  /// The rows must outlive this.
  explicit SparseNeighbors(const NumberedRows& rows);

  /// Best first, without the word itself. `scores` is scratch memory.
  std::vector<Scored> nearest(uint32_t word, size_t limit, std::vector<float>& scores) const;

 private:
  const NumberedRows& rows_;
  std::vector<float> inverseLengths_;
  std::vector<Scored> postings_;
  std::vector<size_t> postingStarts_;
  std::vector<uint32_t> denseColumnOf_;  // A feature that many rows have is a full column, added with SIMD.
  std::vector<float> denseColumns_;
};

using NeighborLists = std::vector<std::vector<Scored>>;

/// Writes what `SparseSpace` reads.
void writeSparseSpace(const NumberedRows& rows, const NeighborLists& nearest, const NeighborLists& synonyms,
                      const SparseSpace::NeighborCounts& defaults, ContainerWriter& out);

}  // namespace kenning
