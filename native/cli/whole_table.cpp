#include "cli/whole_table.h"

#include <fmt/ranges.h>

#include "cli/output.h"
#include "corpus/text_file.h"
#include "io/strings.h"

namespace kenning {

WholeTable::WholeTable(CLI::App& command, const std::string& name, const std::string& prefix)
    : prefix_(prefix) {
  command.add_option(name, path_, "A table, JSON, a list with a text on each line, or - for standard input")
      ->required();
  command.add_option("--" + prefix + "field", field_,
                     "The column of " + name + " that holds the text (default: text)");
  command.add_option("--" + prefix + "id", idHeading_,
                     "The column of " + name + " that names a row (default: id, or else its number)");
}

void WholeTable::readRows(const std::string& field) {
  Input input(path_);
  input.requireText();
  if (!isJson(input) && !isTable(input, field)) {
    headings_ = {"text"};
    while (const auto line = input.line()) {
      input.requireQuery(*line);
      if (!trim(*line).empty()) rows_.push_back({std::string(trim(*line))});
    }
    return;
  }
  ColumnReader reader(input, field);
  while (auto row = reader.nextRow()) {
    for (const std::string& cell : *row) input.requireUtf8(cell);
    input.requireQuery(rows_.emplace_back(std::move(*row))[reader.column()]);
  }
  headings_ = reader.headings();
  textColumn_ = reader.column();
}

void WholeTable::read(const WholeTable* like) {
  try {
    readRows(field_.empty() && like != nullptr ? like->field_ : field_);
  } catch (const MissingColumn&) {
    if (like == nullptr || !field_.empty() || like->field_.empty() || path_ == "-") throw;
    readRows("");
  }
  for (Row& row : rows_) row.resize(headings_.size());
  if (!idHeading_.empty()) static_cast<void>(column(idHeading_, prefix_ + "id"));
  idColumn_ = findHeading(idHeading_.empty() ? "id" : idHeading_);
  if (idColumn_ < headings_.size()) return;
  idColumn_ = 0;
  ++textColumn_;
  headings_.insert(headings_.begin(), "id");
  for (size_t number = 0; Row& row : rows_) row.insert(row.begin(), fmt::to_string(++number));
}

size_t WholeTable::findHeading(std::string_view heading) const {
  return static_cast<size_t>(std::ranges::find(headings_, asciiLower(heading), asciiLower) -
                             headings_.begin());
}

std::vector<std::string_view> WholeTable::column(size_t position) const {
  std::vector<std::string_view> cells;
  for (const Row& row : rows_) cells.emplace_back(row[position]);
  return cells;
}

std::vector<std::string_view> WholeTable::column(std::string_view heading, std::string_view option) const {
  if (const size_t position = findHeading(heading); position < headings_.size()) return column(position);
  throw Error(errors::kBadInput, fmt::format("{}: no column is named \"{}\". Choose one with --{}: {}",
                                             path_.string(), heading, option, fmt::join(headings_, ", ")));
}

void WholeTable::addColumn(const std::string& heading, const std::function<Json(size_t)>& cellOf) {
  std::string name = heading;
  for (int number = 2; findHeading(name) < headings_.size(); ++number)
    name = fmt::format("{}_{}", heading, number);
  headings_.push_back(name);
  std::vector<Json>& cells = added_.emplace_back();
  for (size_t row = 0; row < rows_.size(); ++row) cells.push_back(cellOf(row));
}

void WholeTable::write(Format format, const std::function<void(const std::string&)>& print) const {
  const char separator = format == Format::Commas ? ',' : '\t';
  // Without this mark, Excel takes a .csv for its own country's encoding.
  if (format == Format::Commas) print("\xEF\xBB\xBF");
  if (format != Format::JsonLines) print(tableLine(headings_, separator));
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (format == Format::JsonLines) {
      Json object;
      auto heading = headings_.begin();
      for (const std::string& cell : rows_[row]) object[*heading++] = cell;
      for (const auto& cells : added_) object[*heading++] = cells[row];
      print(jsonLine(object));
      continue;
    }
    Row cells = rows_[row];
    for (const auto& added : added_) cells.push_back(cellText(added[row]));
    print(tableLine(cells, separator));
  }
}

}  // namespace kenning
