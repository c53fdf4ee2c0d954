#pragma once

#include <CLI/CLI.hpp>

#include "io/table.h"

namespace kenning {

/// A command's texts: from its arguments, from a list with one on each line, from a table's column or from
/// JSON lines.
class TextList {
 public:
  /// Adds the positional option `name`, `--input` and `--field`.
  TextList(CLI::App& command, const std::string& name);

  /// Blank lines and rows are passed over. A row with an empty cell gives an empty text, so that results stay
  /// in step with the rows.
  std::optional<std::string> next();

 private:
  void open();
  std::optional<std::string> nextInFile();

  std::vector<std::string> arguments_;
  size_t nextArgument_ = 0;
  Path file_ = "-";
  std::string field_;
  std::unique_ptr<Input> input_;
  std::unique_ptr<ColumnReader> column_;
  bool isJson_ = false;
};

}  // namespace kenning
