// A table that a job reads whole, and writes back with new columns.
#pragma once

#include <CLI/CLI.hpp>

#include "io/json_records.h"
#include "io/table.h"

namespace kenning {

class WholeTable {
 public:
  /// Adds the positional option `name`, and options for its text and its id. Their names start with `prefix`.
  WholeTable(CLI::App& command, const std::string& name, const std::string& prefix = "");

  /// Reads a table, JSON or a list. If its own column of text is not named, it takes that of `like`, if it
  /// has it.
  void read(const WholeTable* like = nullptr);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::vector<std::string_view> texts() const { return column(textColumn_); }
  [[nodiscard]] const std::string& idOf(size_t row) const { return rows_[row][idColumn_]; }

  /// The cells under this heading, in any letter case.
  [[nodiscard]] std::vector<std::string_view> column(std::string_view heading, std::string_view option) const;

  /// `cellOf` gives a string, a number or null. A heading that is taken gets a number.
  void addColumn(const std::string& heading, const std::function<Json(size_t row)>& cellOf);

  /// Separated by commas or tabs, or as JSON lines.
  enum class Format : uint8_t { Tabs, Commas, JsonLines };
  void write(Format format, const std::function<void(const std::string&)>& print) const;

 private:
  [[nodiscard]] std::vector<std::string_view> column(size_t position) const;
  [[nodiscard]] size_t findHeading(std::string_view heading) const;
  void readRows(const std::string& field);

  Path path_;
  std::string prefix_;
  std::string field_;
  std::string idHeading_;
  Row headings_;
  std::vector<Row> rows_;
  std::vector<std::vector<Json>> added_;
  size_t textColumn_ = 0;
  size_t idColumn_ = 0;
};

}  // namespace kenning
