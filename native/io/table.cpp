#include "io/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::array<std::string_view, 6> kSeparators = {"\t", "|||", ";", ",", "|", " "};

/// Where the quoted cell at the start of `text` closes: `npos` if it is still open at the end, and 0 if the
/// quotes are only part of the cell's text.
size_t closingQuote(std::string_view text, std::string_view separator) {
  for (size_t at = 1; (at = text.find('"', at)) != std::string_view::npos; at += 2) {
    const std::string_view after = text.substr(at + 1);
    if (after.starts_with('"')) continue;
    return after.starts_with(separator) || trim(after, " ").empty() || trim(after, " ").starts_with(separator)
               ? at
               : 0;
  }
  return std::string_view::npos;
}

/// Splits as RFC 4180 does. Empty if a quoted cell goes on in the next line. Tab-separated files often hold
/// stray quotes, so there a quote never spans cells or lines.
std::optional<Row> splitRow(std::string_view line, std::string_view separator) {
  const bool csv = separator == "," || separator == ";";
  Row row;
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const size_t close = line.starts_with('"')
                             ? closingQuote(csv ? line : line.substr(0, line.find(separator)), separator)
                             : 0;
    if (close == std::string_view::npos && csv) return std::nullopt;
    const bool quoted = close != 0 && close != std::string_view::npos;
    const size_t end = line.find(separator, quoted ? close : 0);
    std::string& cell = row.emplace_back(quoted ? "" : trim(line.substr(0, end)));
    for (size_t at = 1; quoted && at < close; at += line[at] == '"' ? 2 : 1) cell += line[at];
    if (end == std::string_view::npos) return row;
    line.remove_prefix(end + separator.size());
  }
}

size_t filledCells(const Row& row) { return row.size() - static_cast<size_t>(std::ranges::count(row, "")); }

/// How many cells most of the sample's rows have when split at `separator`, and what share of them do.
std::pair<size_t, double> commonWidth(std::string_view sample, std::string_view separator) {
  std::map<size_t, double> rowsOfWidth;
  double rows = 0;
  std::string record;
  for (size_t end = 0; !sample.empty() && rows < 200;
       sample.remove_prefix(std::min(end + 1, sample.size()))) {
    end = std::min(sample.find_first_of("\r\n"), sample.size());
    const auto row = splitRow(record.append(trim(sample.substr(0, end), " ")), separator);
    if (!row) continue;
    record.clear();
    if (filledCells(*row) == 0) continue;
    ++rows;
    if (row->size() > 1) ++rowsOfWidth[row->size()];
  }
  const auto best = std::ranges::max_element(rowsOfWidth, {}, [](auto& entry) { return entry.second; });
  return best == rowsOfWidth.end() ? std::pair(size_t{1}, 0.0) : std::pair(best->first, best->second / rows);
}

}  // namespace

TableReader::TableReader(Input& input) : input_(input), separator_(kSeparators[0]) {
  constexpr size_t kSample = 32768;
  input.requireText();
  const std::string_view sample = input.peek(kSample).substr(0, kSample);
  double bestShare = 0.45;
  for (const std::string_view separator : kSeparators) {
    if (separator == " " && (width_ > 1 || contentExtension(input.name()).ends_with("sv"))) break;
    const auto [width, share] = commonWidth(sample, separator);
    if (share > bestShare)
      std::tie(separator_, width_, bestShare) = std::tuple(separator, width, share + 0.2);
  }
  if (width_ == 1 && contentExtension(input.name()) == ".csv") separator_ = ",";
}

std::optional<Row> TableReader::next() {
  while (const auto line = input_.line()) {
    std::string record(trim(*line, " "));
    std::optional<Row> row = splitRow(record, separator_);
    const uint64_t firstLine = input_.lineNumber();
    while (!row) {
      const auto more = input_.line();
      if (!more || record.size() > Input::kMaxLineBytes) {
        input_.fail("the quote that opens in line " + std::to_string(firstLine) + " is never closed");
      }
      record.append("\n").append(*more);
      if (std::ranges::count(*more, '"') % 2 == 1) row = splitRow(record, separator_);
    }
    const bool title = !pastTitle_ && width_ > 1 && filledCells(*row) == 1;
    if (filledCells(*row) == 0 || title) continue;
    pastTitle_ = true;
    return row;
  }
  return std::nullopt;
}

ColumnReader::ColumnReader(Input& input, std::string_view name) : input_(input), table_(input) {
  const Row header = table_.next().value_or(Row{""});
  const std::string wanted = asciiLower(name.empty() ? "text" : name);
  width_ = header.size();
  if (width_ == 1 && name.empty()) return;
  column_ = static_cast<size_t>(std::ranges::find(header, wanted, asciiLower) - header.begin());
  if (column_ == width_)
    input.fail(fmt::format("no column is named \"{}\". Choose one with --field: {}", wanted,
                           fmt::join(header, ", ")));
}

std::optional<std::string> ColumnReader::next() {
  auto row = table_.next();
  if (!row) return std::nullopt;
  while (row->size() > width_ && row->back().empty()) row->pop_back();
  if (width_ == 1) return fmt::to_string(fmt::join(*row, std::string(table_.separator()) + " "));
  if (row->size() > width_) {
    input_.fail(
        fmt::format("found {} cells under {} headings. Put quotes round text that holds the separator",
                    row->size(), width_));
  }
  return column_ < row->size() ? std::move((*row)[column_]) : "";
}

std::optional<double> numberInCell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parseNumber<double>(trim(cell));
}

std::string textCell(std::string_view text) {
  const std::string_view start = trim(text).substr(0, 1);
  std::string cell = start.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) {
    if (c == '"') cell += '"';
    cell += c == '\t' || c == '\n' || c == '\r' ? ' ' : c;
  }
  // Commas and semicolons are quoted too, since a spreadsheet may split at them and find a formula after.
  const bool risky = cell.find('"') != std::string::npos || (cell.find_first_of(",;") != std::string::npos &&
                                                             cell.find_first_of("=+-@") != std::string::npos);
  return risky ? '"' + cell + '"' : cell;
}

}  // namespace kenning
