#pragma once

#include <optional>

#include "io/table.h"

namespace kenning {

/// A table with two columns of text and perhaps one of ratings, found by their headings or else their
/// contents.
class PairTable {
 public:
  struct Entry {
    std::string a, b;
    double rating = 0;
  };

  /// `first` is the table's first row, which the caller has read.
  PairTable(Input& input, TableReader& table, Row first, bool rated);

  /// A row that lacks a cell, or whose rating is not a number, is an error that names its line.
  std::optional<Entry> next();

 private:
  void findByContents(const Row& row);

  Input& input_;
  TableReader& table_;
  bool rated_;
  std::optional<Row> pending_;
  std::array<size_t, 3> columns_{};
};

}  // namespace kenning
