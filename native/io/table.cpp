#include "io/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::array<std::string_view, 6> kSeparators = {"\t", "|||", ";", ",", "|", " "};
constexpr size_t kMaxCells = 1'000'000;
constexpr auto kNowhere = std::string_view::npos;

/// The first quote of `text` that is not doubled.
size_t loneQuote(std::string_view text) {
  size_t at = 0;
  while ((at = text.find('"', at)) != kNowhere && text.substr(at + 1).starts_with('"')) at += 2;
  return at;
}

bool endsCell(std::string_view rest, std::string_view separator) {
  const size_t next = rest.find_first_not_of(' ');
  return rest.starts_with(separator) || next == kNowhere || rest.substr(next).starts_with(separator);
}

/// Adds the line's cells to `row` as RFC 4180 does, and returns the start of a quoted cell that goes on in
/// the next line. Quotes that do not enclose a cell are text. Tab-separated files often hold such, so there a
/// quote never spans cells or lines.
std::string addCells(std::string_view line, std::string_view separator, Row& row) {
  const bool csv = separator == "," || separator == ";";
  while (row.size() <= kMaxCells) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const bool opens = line.starts_with('"');
    const std::string_view inside =
        opens ? line.substr(0, csv ? kNowhere : line.find(separator)).substr(1) : "";
    const size_t length = loneQuote(inside);
    if (opens && csv && length == kNowhere) return std::string(line);
    const bool quoted = length != kNowhere && endsCell(inside.substr(length + 1), separator);
    const size_t end = line.find(separator, quoted ? length + 1 : 0);
    std::string& cell = row.emplace_back(quoted ? "" : trim(line.substr(0, end)));
    for (size_t at = 0; quoted && at < length; at += inside[at] == '"' ? 2 : 1) cell += inside[at];
    if (end == kNowhere) break;
    line.remove_prefix(end + separator.size());
  }
  return {};
}

/// Gathers lines into a row, in time linear in their length.
class RowBuilder {
 public:
  explicit RowBuilder(std::string_view separator) : separator_(separator) {}

  /// Gives the row if this line ends it.
  std::optional<Row> add(std::string_view line) {
    if (openCell_.empty()) {
      openCell_ = addCells(trim(line, " "), separator_, row_);
    } else {
      openCell_.append("\n").append(line);
      // A pair of quotes that someone forgot to double does not close the cell.
      const size_t quote = loneQuote(line);
      if (quote != kNowhere &&
          (endsCell(line.substr(quote + 1), separator_) || std::ranges::count(line, '"') % 2 == 1))
        openCell_ = addCells(openCell_, separator_, row_);
    }
    return openCell_.empty() ? std::optional(std::exchange(row_, {})) : std::nullopt;
  }

 private:
  std::string_view separator_;
  std::string openCell_;
  Row row_;
};

size_t filledCells(const Row& row) { return row.size() - static_cast<size_t>(std::ranges::count(row, "")); }

struct Shape {
  size_t width = 1;  ///< The commonest number of cells in a row, above 1.
  double share = 0;  ///< Of the rows, that have so many.
  size_t mostFilled = 0;
};

Shape shapeOf(std::string_view sample, std::string_view separator) {
  std::map<size_t, double> rowsOfWidth;
  double rows = 0;
  size_t mostFilled = 0;
  RowBuilder builder(separator);
  for (size_t end = 0; !sample.empty() && rows < 200;
       sample.remove_prefix(std::min(end + 1, sample.size()))) {
    end = firstLineOf(sample).size();
    const auto row = builder.add(sample.substr(0, end));
    if (!row || filledCells(*row) == 0) continue;
    ++rows;
    mostFilled = std::max(mostFilled, filledCells(*row));
    if (row->size() > 1) ++rowsOfWidth[row->size()];
  }
  const auto best = std::ranges::max_element(rowsOfWidth, {}, [](auto& entry) { return entry.second; });
  return best == rowsOfWidth.end() ? Shape() : Shape{best->first, best->second / rows, mostFilled};
}

bool isUsualHeading(const std::string& cell) {
  constexpr std::array<std::string_view, 14> kHeadings = {
      "text",  "phrase",  "sentence", "word",  "term", "query",       "question",
      "title", "subject", "name",     "label", "tag",  "description", "body"};
  return std::ranges::find(kHeadings, asciiLower(cell)) != kHeadings.end();
}

}  // namespace

TableReader::TableReader(Input& input) : input_(input), separator_(kSeparators[0]) {
  constexpr size_t kSample = 32768;
  input.requireText();
  const std::string_view sample = input.peek(kSample).substr(0, kSample);
  double bestShare = 0.45;
  for (const std::string_view separator : kSeparators) {
    if (separator == " " && (width_ > 1 || contentExtension(input.name()).ends_with("sv"))) break;
    const Shape shape = shapeOf(sample, separator);
    if (shape.share <= bestShare) continue;
    separator_ = separator;
    width_ = shape.width;
    hasOneColumn_ = shape.mostFilled == 1;
    bestShare = shape.share + 0.2;
  }
  if (width_ == 1 && contentExtension(input.name()) == ".csv") separator_ = ",";
}

std::optional<Row> TableReader::next() {
  while (const auto line = input_.line()) {
    RowBuilder builder(separator_);
    std::optional<Row> row = builder.add(*line);
    const uint64_t firstLine = input_.lineNumber();
    for (size_t bytes = line->size(); !row;) {
      const auto more = input_.line();
      bytes += 1 + more.value_or("").size();
      if (!more || bytes > Input::kMaxLineBytes) {
        input_.fail(fmt::format("the quote that opens in line {} is {}", firstLine,
                                more ? "not closed within the limit of 64 MiB" : "never closed"));
      }
      row = builder.add(*more);
    }
    if (row->size() > kMaxCells)
      input_.fail(fmt::format("the row has more than the limit of {} cells", kMaxCells));
    if (filledCells(*row) > 0) return row;
  }
  return std::nullopt;
}

std::optional<Row> TableReader::firstBelowTitles() {
  std::optional<Row> row = next();
  while (row && !hasOneColumn_ && filledCells(*row) == 1) row = next();
  return row;
}

ColumnReader::ColumnReader(Input& input, std::string_view name) : input_(input), table_(input) {
  const std::string wanted = asciiLower(name.empty() ? "text" : name);
  Row likeliest;
  while (const auto row = table_.next()) {
    const bool lone = filledCells(*row) == 1;
    const bool guessing = name.empty() && lone && table_.hasOneColumn();
    const auto isHeading = [&](const std::string& cell) {
      return guessing ? isUsualHeading(cell) : asciiLower(cell) == wanted;
    };
    width_ = row->size();
    column_ = static_cast<size_t>(std::ranges::find_if(*row, isHeading) - row->begin());
    // A lone cell is a title, unless it heads the only column or stands beside unheaded row numbers.
    if (column_ < width_ && (!lone || table_.hasOneColumn() || column_ > 0)) return;
    if (guessing) {
      input.fail(
          "this could be a heading, a title or the first text. Name the heading with --field, or call a "
          "plain list .txt");
    }
    if (!lone || likeliest.empty()) likeliest = *row;
    if (!lone) break;
  }
  if (!likeliest.empty()) {
    input.fail(fmt::format("no column is named \"{}\". Choose one with --field: {}", wanted,
                           fmt::join(likeliest, ", ")));
  }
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
  // Some spreadsheets take the full-width marks too.
  constexpr std::array<std::string_view, 8> kFormulaMarks = {"=",      "+",      "-",      "@",
                                                             "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  const auto isPlain = [](uint8_t c) { return c == ' ' || (c >= 'A' && c <= 'z'); };
  if (std::ranges::all_of(text, isPlain)) return std::string(text);
  const auto starts = [start = trim(text)](std::string_view mark) { return start.starts_with(mark); };
  const auto holds = [text](std::string_view mark) { return text.find(mark) != kNowhere; };
  std::string cell = std::ranges::any_of(kFormulaMarks, starts) ? "'" : "";
  for (const char c : text) {
    if (c == '"') cell += '"';
    cell += c == '\t' || c == '\n' || c == '\r' ? ' ' : c;
  }
  // Commas and semicolons are quoted too, since a spreadsheet may split at them and find a formula after.
  const bool risky = holds("\"") || ((holds(",") || holds(";")) && std::ranges::any_of(kFormulaMarks, holds));
  return risky ? '"' + cell + '"' : cell;
}

}  // namespace kenning
