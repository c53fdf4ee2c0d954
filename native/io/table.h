#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/json_records.h"

namespace kenning {

using Row = std::vector<std::string>;

/// Rows of a table as RFC 4180 has them, or of JSON records below a row of their keys. Empty rows are passed
/// over.
///
/// The separator is the one of tab, "|||", semicolon, comma and "|" that cuts the most of the first rows, and
/// at least half, into the same number of cells, and the earliest of those if they tie. Spaces are a last
/// resort.
class TableReader {
 public:
  explicit TableReader(Input& input);

  std::optional<Row> next();

  /// In place of the first `next`, to pass over title lines above the table.
  std::optional<Row> firstBelowTitles();

  /// Whether the first rows have one filled cell each. A title then looks like any other row.
  [[nodiscard]] bool hasOneColumn() const { return hasOneColumn_; }

  /// The number of cells that most rows have.
  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] std::string_view separator() const { return separator_; }

  /// Of JSON records: all that they have had so far. A later row may be wider than the first.
  [[nodiscard]] const Row& keys() const { return keys_; }

 private:
  std::optional<Row> nextOfJson();

  Input& input_;
  std::optional<JsonRecords> json_;
  Row keys_;
  std::optional<Row> pending_;  // The first record, which is read for its keys.
  bool gaveKeys_ = false;
  std::string_view separator_;
  size_t width_ = 1;
  bool hasOneColumn_ = true;
};

/// A table lacks the column that was asked for.
struct MissingColumn : Error {
  using Error::Error;
};

/// Whether a file that is not JSON is a table, and not a list or prose: by its extension, or if a column is
/// named. A .txt file must show that heading, beside others.
bool isTable(Input& input, std::string_view column);

/// The cells of one column, below its heading.
class ColumnReader {
 public:
  /// The heading matches in any letter case. An empty `name` means "text", or any usual heading in the first
  /// row of a table's only column.
  ColumnReader(Input& input, std::string_view name);

  /// Empty text for a row that has only other cells.
  std::optional<std::string> next();

  /// The whole row, with a cell for each heading.
  std::optional<Row> nextRow();

  [[nodiscard]] const Row& headings() const { return table_.keys().empty() ? headings_ : table_.keys(); }
  [[nodiscard]] size_t column() const { return column_; }

 private:
  Input& input_;
  TableReader table_;
  size_t column_ = 0;
  Row headings_{"text"};
};

/// A number as a table may hold it, with a decimal point or a decimal comma.
std::optional<double> numberInCell(std::string cell);

/// Text as a cell of a tab-separated table, which a spreadsheet will not run as a formula.
std::string textCell(std::string_view text);

/// A row that a spreadsheet reads back as it is, line breaks too, and runs no part of as a formula.
std::string tableLine(const Row& cells, char separator);

}  // namespace kenning
