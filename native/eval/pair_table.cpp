#include "eval/pair_table.h"

#include <fmt/format.h>

#include <regex>

#include "io/strings.h"

namespace kenning {
namespace {

size_t columnNamed(const Row& header, const char* pattern) {
  constexpr size_t kLongestHeading = 40;
  const std::regex name(pattern, std::regex::icase);
  const auto matches = [&](const std::string& cell) {
    return cell.size() <= kLongestHeading && std::regex_match(cell, name);
  };
  return static_cast<size_t>(std::ranges::find_if(header, matches) - header.begin());
}

bool isNumber(const std::string& cell) { return numberInCell(cell).has_value(); }

}  // namespace

PairTable::PairTable(Input& input, TableReader& table, Row first, bool rated)
    : input_(input), table_(table), rated_(rated) {
  if (table.separator() == " " && !rated && table.width() != 2)
    input.fail("expected two texts in each row, with a tab or comma between");
  columns_ = {
      columnNamed(first,
                  "#? ?(word|term|phrase|sentence|text|question|item)[ _-]?[1a]|a|first|left|source|query"),
      columnNamed(first,
                  "(word|term|phrase|sentence|text|question|item)[ _-]?[2b]|b|second|right|target|candidate"),
      columnNamed(first, "(.*[ _])?(score|rating|similarity|relatedness)|simlex999|human.*|gold|label")};
  const bool named =
      columns_[0] < first.size() && columns_[1] < first.size() && (!rated || columns_[2] < first.size());
  if (named) return;
  // A first row with no number in it, above rated rows, is a header in words of its own.
  pending_ = rated && std::ranges::none_of(first, isNumber) ? table.next() : std::move(first);
  if (pending_) findByContents(*pending_);
}

void PairTable::findByContents(const Row& row) {
  const bool stsBenchmark = row.size() >= 7 && row[0].starts_with("main-") && isNumber(row[4]);
  if (stsBenchmark) {
    columns_ = {5, 6, 4};
    return;
  }
  std::vector<size_t> texts;
  std::vector<size_t> numbers;
  for (size_t i = 0; i < row.size(); ++i) {
    if (!row[i].empty()) (isNumber(row[i]) ? numbers : texts).push_back(i);
  }
  if (texts.size() < 2 && texts.size() + numbers.size() == (rated_ ? 3 : 2)) {
    columns_ = {0, 1, 2};
    return;
  }
  if (texts.size() < 2 || (rated_ && numbers.empty())) {
    input_.fail(fmt::format("expected two texts{} in each row, with tabs, commas or semicolons between",
                            rated_ ? " and a rating" : ""));
  }
  if (!rated_ && texts.size() > 2)
    input_.fail("more than two columns hold text. Head the two to compare text1 and text2");
  // A number before the texts is a row's id, unless it is the only one.
  const auto after = std::ranges::upper_bound(numbers, texts[1]);
  if (rated_ && (after == numbers.end() ? numbers.size() > 1 : numbers.end() - after > 1)) {
    input_.fail("more than one column could be the rating. Head the columns text1, text2 and score");
  }
  columns_ = {texts[0], texts[1], after != numbers.end() ? *after : (numbers.empty() ? 0 : numbers.back())};
}

std::optional<PairTable::Entry> PairTable::next() {
  std::optional<Row> row = pending_ ? std::exchange(pending_, std::nullopt) : table_.next();
  if (!row) return std::nullopt;
  const size_t needed = 1 + std::max({columns_[0], columns_[1], rated_ ? columns_[2] : 0});
  // An unquoted separator inside a text would shift the cells. Tabs do not occur in text.
  const bool shifted =
      table_.separator() != "\t" && row->size() > table_.width() && !(*row)[table_.width()].empty();
  if (row->size() < needed || shifted)
    input_.fail(fmt::format("found {} cells, expected {}", row->size(), std::max(needed, table_.width())));
  Entry entry{std::move((*row)[columns_[0]]), std::move((*row)[columns_[1]])};
  input_.requireQuery(entry.a);
  input_.requireQuery(entry.b);
  if (rated_) {
    if (entry.a.empty() || entry.b.empty())
      input_.fail("a rated pair lacks one of its texts. Remove the row, if it is a total");
    const auto rating = numberInCell((*row)[columns_[2]]);
    if (!rating)
      input_.fail(fmt::format("the rating \"{}\" is not a number", (*row)[columns_[2]].substr(0, 40)));
    entry.rating = *rating;
  }
  return entry;
}

}  // namespace kenning
