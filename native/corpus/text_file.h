#pragma once

#include "io/table.h"

namespace kenning {

/// The texts of a list with one on each line, of a table's column or of JSON records.
class TextFile {
 public:
  /// An empty `field` means "text".
  TextFile(const Path& path, std::string field);

  /// Blank lines and rows are passed over. A row with an empty cell gives an empty text, so that results stay
  /// in step with the rows.
  std::optional<std::string> next();

  [[nodiscard]] bool isTable() const { return column_ != nullptr; }
  [[nodiscard]] uint64_t linesRead() const { return input_.lineNumber(); }

 private:
  std::optional<std::string> nextLine();

  Input input_;
  std::string field_;
  std::unique_ptr<ColumnReader> column_;
  std::optional<JsonRecords> json_;
};

}  // namespace kenning
