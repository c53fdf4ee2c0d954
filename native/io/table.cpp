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
constexpr size_t kMostTitleLines = 5;
constexpr size_t kMaxKeys = 1000;
constexpr size_t kTableSampleBytes = 32768;
constexpr auto kNowhere = std::string_view::npos;

/// Cuts one row off the front of some text.
class RowCutter {
 public:
  enum class End : uint8_t { Whole, NeedsMore, NeverClosed };

  /// If `isAll`, nothing follows the text.
  RowCutter(std::string_view text, std::string_view separator, bool isAll, bool tabsAlwaysCut = false)
      : text_(text), separator_(separator), isAll_(isAll), tabsAlwaysCut_(tabsAlwaysCut) {}

  End cut(Row& row) {
    row.clear();
    for (size_t lineEnd = endOfLine(at_); row.size() <= kMaxCells; at_ += separator_.size()) {
      at_ = std::min(text_.find_first_not_of(' ', at_), lineEnd);
      const End quoted = text_.substr(at_).starts_with('"') ? cutQuoted(row) : End::NeverClosed;
      if (quoted == End::NeedsMore) return quoted;
      if (isOpen_) return End::NeverClosed;
      lineEnd = at_ > lineEnd ? endOfLine(at_) : lineEnd;
      const size_t end = std::min(text_.substr(0, lineEnd).find(separator_, at_), lineEnd);
      if (quoted != End::Whole) row.emplace_back(trim(text_.substr(at_, end - at_)));
      at_ = end;
      if (end == lineEnd || (separator_ == " " && text_.find_first_not_of(' ', end) >= lineEnd)) {
        at_ = std::min(text_.size(), lineEnd + (text_.substr(lineEnd).starts_with("\r\n") ? 2 : 1));
        return isAll_ || at_ < text_.size() ? End::Whole : End::NeedsMore;
      }
    }
    return End::Whole;
  }

  /// How many bytes the rows so far have taken.
  [[nodiscard]] size_t taken() const { return at_; }

 private:
  [[nodiscard]] size_t endOfLine(size_t at) const {
    while (at < text_.size() && text_[at] != '\n' && text_[at] != '\r') ++at;
    return at;
  }

  /// Quotes that do not enclose a cell are text, as in many files of sentences. It then gives `NeverClosed`.
  End cutQuoted(Row& row) {
    size_t close = at_ + 1;
    while ((close = text_.find('"', close)) != kNowhere && text_.substr(close + 1).starts_with('"'))
      close += 2;
    const size_t next = close == kNowhere ? kNowhere : text_.find_first_not_of(' ', close + 1);
    if (!isAll_ && (next == kNowhere || next + separator_.size() > text_.size())) return End::NeedsMore;
    const std::string_view inside = text_.substr(at_ + 1, close - at_ - 1);
    const bool ends = close != kNowhere && (next == kNowhere || endOfLine(next) == next ||
                                            text_.substr(close + 1).starts_with(separator_) ||
                                            text_.substr(next).starts_with(separator_));
    const bool spansLines = firstLineOf(inside).size() < inside.size();
    isOpen_ = !ends && (close == kNowhere || spansLines) && (separator_ == "," || separator_ == ";");
    // Rows of sentences may have a stray quote each, with whole rows' worth of tabs between them.
    const bool spansRows =
        (spansLines || tabsAlwaysCut_) && separator_ == "\t" && inside.find('\t') != kNowhere;
    if (!ends || spansRows) return End::NeverClosed;
    std::string& cell = row.emplace_back();
    for (size_t at = 0; at < inside.size();
         at += inside[at] == '"' || inside.substr(at).starts_with("\r\n") ? 2 : 1)
      cell += inside[at] == '\r' ? '\n' : inside[at];
    at_ = close + 1;
    return End::Whole;
  }

  std::string_view text_;
  std::string_view separator_;
  bool isAll_;
  bool tabsAlwaysCut_;
  size_t at_ = 0;
  bool isOpen_ = false;
};

size_t filledCells(const Row& row) { return row.size() - static_cast<size_t>(std::ranges::count(row, "")); }

struct Shape {
  size_t width = 1;  ///< The commonest number of cells in a row, above 1.
  double share = 0;  ///< Of the rows, that have so many.
  size_t mostFilled = 0;
};

Shape shapeOf(std::string_view sample, std::string_view separator, bool isAll) {
  constexpr double kRowsRead = 200;
  std::map<size_t, double, std::greater<>> rowsOfWidth;
  double rows = 0;
  size_t mostFilled = 0;
  RowCutter cutter(sample, separator, true);
  for (Row row;
       cutter.taken() < sample.size() && rows < kRowsRead && cutter.cut(row) == RowCutter::End::Whole;) {
    if (filledCells(row) == 0 || (rows > 0 && !isAll && cutter.taken() == sample.size())) continue;
    ++rows;
    mostFilled = std::max(mostFilled, filledCells(row));
    if (row.size() > 1) ++rowsOfWidth[row.size()];
  }
  const auto best = std::ranges::max_element(rowsOfWidth, {}, [](auto& entry) { return entry.second; });
  return best == rowsOfWidth.end() ? Shape() : Shape{best->first, best->second / rows, mostFilled};
}

/// A cell that a spreadsheet takes for text.
std::string defused(std::string_view text, char separator) {
  // Some spreadsheets take the full-width marks too.
  constexpr std::array<std::string_view, 8> kFormulaMarks = {"=",      "+",      "-",      "@",
                                                             "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  const auto starts = [start = trim(text)](std::string_view mark) { return start.starts_with(mark); };
  const auto holds = [text](std::string_view mark) { return text.find(mark) != kNowhere; };
  std::string cell = std::ranges::any_of(kFormulaMarks, starts) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  // Commas and semicolons are quoted too, since a spreadsheet may split at them and find a formula after.
  const bool needsQuotes = text.find_first_of(std::string{'"', '\t', '\n', '\r', separator}) != kNowhere ||
                           ((holds(",") || holds(";")) && std::ranges::any_of(kFormulaMarks, holds));
  return needsQuotes ? '"' + cell + '"' : cell;
}

bool isUsualHeading(const std::string& cell) {
  constexpr std::array<std::string_view, 14> kHeadings = {
      "text",  "phrase",  "sentence", "word",  "term", "query",       "question",
      "title", "subject", "name",     "label", "tag",  "description", "body"};
  return std::ranges::contains(kHeadings, asciiLower(cell));
}

}  // namespace

TableReader::TableReader(Input& input) : input_(input), separator_(kSeparators[0]) {
  input.requireText();
  if (isJson(input)) {
    json_.emplace(input);
    pending_ = nextOfJson();
    width_ = keys_.size();
    hasOneColumn_ = width_ == 1;
    return;
  }
  const std::string_view sample = input.peek(kTableSampleBytes).substr(0, kTableSampleBytes);
  double bestShare = 0;
  for (const std::string_view separator : kSeparators) {
    if (separator == " " && (width_ > 1 || contentExtension(input.name()).ends_with("sv"))) break;
    const Shape shape = shapeOf(sample, separator, sample.size() < kTableSampleBytes);
    if (shape.share < 0.5 || shape.share <= bestShare) continue;
    separator_ = separator;
    width_ = shape.width;
    hasOneColumn_ = shape.mostFilled == 1;
    bestShare = shape.share;
  }
  if (width_ == 1 && contentExtension(input.name()) == ".csv") separator_ = ",";
}

std::optional<Row> TableReader::nextOfJson() {
  const auto object = json_->nextObject();  // NOLINT(bugprone-unchecked-optional-access): only for JSON
  if (!object) return std::nullopt;
  Row row;
  for (const auto& [key, value] : object->items()) {
    const auto column = static_cast<size_t>(std::ranges::find(keys_, key) - keys_.begin());
    if (column == kMaxKeys)
      input_.fail(fmt::format("the records have more than the limit of {} fields", kMaxKeys));
    if (column == keys_.size()) keys_.push_back(key);
    row.resize(keys_.size());
    row[column] = cellText(value);
  }
  row.resize(keys_.size());
  return row;
}

std::optional<Row> TableReader::next() {
  if (json_ && !std::exchange(gaveKeys_, true) && pending_) return keys_;
  if (json_) return pending_ ? std::exchange(pending_, std::nullopt) : nextOfJson();
  Row row;
  for (size_t wanted = 1; !input_.peek(wanted).empty();) {
    const std::string_view text = input_.peek(wanted);
    RowCutter cutter(text, separator_, text.size() < wanted);
    const RowCutter::End end = cutter.cut(row);
    const auto fail = [this](std::string_view problem) {
      input_.line();  // For its number.
      input_.fail(problem);
    };
    if (end == RowCutter::End::NeverClosed)
      fail("a quote that opens a cell here is never closed. Inside a quoted cell, write each quote twice");
    if (row.size() > kMaxCells) fail(fmt::format("the row has more than the limit of {} cells", kMaxCells));
    const std::string_view taken = end == RowCutter::End::Whole ? text.substr(0, cutter.taken()) : text;
    if (taken.size() > Input::kMaxLineBytes + 2 || trim(taken, "\r\n").size() > Input::kMaxLineBytes)
      fail("the row, or a quote that opens in it, is not closed within the limit of 64 MiB");
    wanted = end == RowCutter::End::Whole ? 1 : std::min(2 * text.size(), Input::kMaxLineBytes + 3);
    if (end != RowCutter::End::Whole) continue;
    // Stray quotes in two cells would leave their row short.
    if (Row literal; separator_ == "\t" && row.size() < width_ &&
                     RowCutter(taken, separator_, true, true).cut(literal) == end && literal.size() == width_)
      row = std::move(literal);
    input_.skipLines(taken.size());
    // A row of `""` alone is there on purpose.
    if (filledCells(row) > 0 || (width_ == 1 && trim(taken) == R"("")")) return row;
  }
  return std::nullopt;
}

std::optional<Row> TableReader::firstBelowTitles() {
  std::optional<Row> row = next();
  while (row && !hasOneColumn_ && filledCells(*row) == 1) row = next();
  return row;
}

bool isTable(Input& input, std::string_view column) {
  const std::string extension = contentExtension(input.name());
  if (extension == ".csv" || extension == ".tsv") return true;
  const std::string_view sample = input.peek(kTableSampleBytes).substr(0, kTableSampleBytes);
  if (!column.empty() && extension != ".txt") return true;
  // Excel saves "Text" and "Unicode Text" with tabs, as .txt.
  const auto isHeading = [wanted = asciiLower(column.empty() ? "text" : column)](std::string_view cell) {
    return asciiLower(trim(cell, " \"\r")) == wanted;
  };
  return std::ranges::any_of(linesOf(sample) | std::views::take(kMostTitleLines), [&](std::string_view line) {
    const size_t mark = line.find_first_of(column.empty() ? "\t" : "\t,;|");
    return mark == kNowhere ? !column.empty() && isHeading(line)
                            : std::ranges::any_of(split(line, line.substr(mark, 1)), isHeading);
  });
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
    column_ = static_cast<size_t>(std::ranges::find_if(*row, isHeading) - row->begin());
    // A lone cell is a title, unless it heads the only column or stands beside unheaded row numbers.
    if (column_ < row->size() && (!lone || table_.hasOneColumn() || column_ > 0)) {
      headings_ = *row;
      return;
    }
    if (guessing) {
      input.fail(
          "this could be a heading, a title or the first text. Name the heading with --field, or call a "
          "plain list .txt");
    }
    if (!lone || likeliest.empty()) likeliest = *row;
    if (!lone) break;
  }
  if (!likeliest.empty()) {
    throw MissingColumn(errors::kBadInput,
                        fmt::format("{}, line {}: no column is named \"{}\". Choose one with --field: {}",
                                    input.name(), input.lineNumber(), wanted, fmt::join(likeliest, ", ")));
  }
  column_ = 0;
}

std::optional<Row> ColumnReader::nextRow() {
  auto row = table_.next();
  if (!row) return std::nullopt;
  const size_t width = headings().size();
  while (row->size() > width && row->back().empty()) row->pop_back();
  if (width == 1 && row->size() > 1)
    return Row{fmt::to_string(fmt::join(*row, std::string(table_.separator()) + " "))};
  if (row->size() > width) {
    input_.fail(
        fmt::format("found {} cells under {} headings. Put quotes round text that holds the separator",
                    row->size(), width));
  }
  row->resize(width);
  return row;
}

std::optional<std::string> ColumnReader::next() {
  auto row = nextRow();
  return row ? std::optional(std::move((*row)[column_])) : std::nullopt;
}

std::optional<double> numberInCell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parseNumber<double>(trim(cell));
}

std::string textCell(std::string_view text) {
  const auto isPlain = [](uint8_t c) { return c == ' ' || (c >= 'A' && c <= 'z'); };
  if (std::ranges::all_of(text, isPlain)) return std::string(text);
  std::string line(text);
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  return defused(line, '\t');
}

std::string tableLine(const Row& cells, char separator) {
  std::string line;
  for (const std::string& cell : cells)
    line.append(parseNumber<double>(cell) ? cell : defused(cell, separator)) += separator;
  line.back() = '\n';
  return line;
}

}  // namespace kenning
