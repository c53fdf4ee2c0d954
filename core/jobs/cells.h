// Near vectors in time that barely grows with their number: rows are filed under the nearest of some centres,
// and a search reads only the cells nearest to it (an inverted file, over signatures).
#pragma once

#include "search/vector_store.h"

namespace kenning {

class Cells {
 public:
  /// Files these rows of the store, which must outlive the cells.
  Cells(const VectorStore& store, std::span<const uint32_t> rows, const Runner& runner);

  /// Sets `out` to about the `count` rows whose signatures are nearest, of those that `allows`, in any order.
  /// Their scores are likely cosines.
  void findNearest(const Signature& signature, size_t count, const std::function<bool(uint32_t)>& allows,
                   std::vector<Scored>& out) const;

  /// Quick for a row that `findNearest` has just given.
  void erase(uint32_t row);

 private:
  struct Cell {
    std::vector<Signature> signatures;
    std::vector<uint32_t> rows;
  };

  [[nodiscard]] uint32_t cellOf(const Signature& signature) const;
  void chooseCentres(std::span<const uint32_t> rows, size_t count);

  const VectorStore* store_;
  std::vector<Signature> centres_;  // None if there is one cell.
  std::vector<Cell> cells_;
  size_t rowsRead_;  // By each search.
};

}  // namespace kenning
