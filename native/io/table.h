#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/input.h"

namespace kenning {

using Row = std::vector<std::string>;

/// Rows of a table whose separator (tab, "|||", semicolon, comma, "|" or spaces) is found from its first
/// lines. Empty rows are passed over.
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

 private:
  Input& input_;
  std::string_view separator_;
  size_t width_ = 1;
  bool hasOneColumn_ = true;
};

/// The cells of one column, below its heading.
class ColumnReader {
 public:
  /// The heading matches in any letter case. An empty `name` means "text", or any usual heading in the first
  /// row of a table's only column.
  ColumnReader(Input& input, std::string_view name);

  /// Empty text for a row that has only other cells.
  std::optional<std::string> next();

 private:
  Input& input_;
  TableReader table_;
  size_t column_ = 0;
  size_t width_ = 0;
};

/// A number as a table may hold it, with a decimal point or a decimal comma.
std::optional<double> numberInCell(std::string cell);

/// Text as a cell of a tab-separated table, which a spreadsheet will not run as a formula.
std::string textCell(std::string_view text);

}  // namespace kenning
