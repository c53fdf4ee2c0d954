#include "adapt/examples.h"

#include "eval/pair_table.h"
#include "io/strings.h"

namespace kenning {
namespace {

/// Each synonym is paired with so many that follow it, so that a large group costs no more than its size.
constexpr size_t kPartnersOfSynonym = 8;

Examples readLabelled(Input& input, TableReader& table, size_t textColumn, size_t labelColumn) {
  Examples examples{Examples::Kind::Labelled};
  StringSet labels;
  while (auto row = table.next()) {
    if (row->size() <= std::max(textColumn, labelColumn) || (*row)[textColumn].empty() ||
        (*row)[labelColumn].empty())
      continue;
    input.requireQuery(examples.texts.emplace_back(std::move((*row)[textColumn])));
    examples.labels.push_back(intern(labels, asciiLower((*row)[labelColumn])));
  }
  if (labels.size() < 2) input.fail("labelled examples need at least two labels");
  return examples;
}

Examples readPairs(Input& input, TableReader& table, Row first, bool isRated) {
  Examples examples{isRated ? Examples::Kind::RatedPairs : Examples::Kind::Pairs};
  for (PairTable pairs(input, table, std::move(first), isRated); auto pair = pairs.next();) {
    if (pair->a.empty() || pair->b.empty()) continue;
    examples.texts.insert(examples.texts.end(), {std::move(pair->a), std::move(pair->b)});
    if (isRated) examples.ratings.push_back(static_cast<float>(pair->rating));
  }
  if (examples.texts.empty()) input.fail("found no pairs");
  if (!isRated) return examples;
  const auto [lowest, highest] = std::ranges::minmax(examples.ratings);
  if (lowest == highest)
    input.fail("all the pairs have one rating. Remove that column, if they all mean the same");
  for (float& rating : examples.ratings) rating = (rating - lowest) / (highest - lowest);
  return examples;
}

bool isRatingHeading(const std::string& cell) {
  return std::ranges::count(std::array{"score", "rating", "similarity", "relatedness", "label", "gold"},
                            asciiLower(cell)) > 0;
}

}  // namespace

Examples Examples::select(std::span<const uint32_t> positions) const {
  Examples some{kind};
  for (const uint32_t at : positions) {
    for (size_t side = 0; side < textsInEach(); ++side)
      some.texts.push_back(texts[at * textsInEach() + side]);
    if (kind == Kind::RatedPairs) some.ratings.push_back(ratings[at]);
    if (kind == Kind::Labelled) some.labels.push_back(labels[at]);
  }
  return some;
}

std::vector<std::vector<std::string>> readSynonyms(const Path& path) {
  Input input(path);
  input.requireText();
  std::vector<std::vector<std::string>> groups;
  while (const auto line = input.line()) {
    input.requireQuery(*line);
    const size_t mark =
        std::min(line->find_first_of("\t|") == std::string_view::npos ? line->find_first_of(",;")
                                                                      : line->find_first_of("\t|"),
                 line->size());
    std::vector<std::string> group;
    for (const std::string_view synonym : split(*line, mark < line->size() ? line->substr(mark, 1) : ",")) {
      if (!trim(synonym).empty()) group.emplace_back(trim(synonym, " \t\""));
    }
    if (group.size() == 1) input.fail("a group of synonyms needs at least two, with commas between");
    if (!group.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

Examples readExamples(const Path& path, const std::string& field) {
  Input input(path);
  TableReader table(input);
  auto first = table.firstBelowTitles();
  if (!first) input.fail("found no examples");
  const auto columnOf = [&first](std::string_view name) {
    return static_cast<size_t>(std::ranges::find(*first, asciiLower(name), asciiLower) - first->begin());
  };
  const size_t text = columnOf(field) < first->size() && !field.empty() ? columnOf(field) : columnOf("text");
  if (text < first->size() && columnOf("label") < first->size())
    return readLabelled(input, table, text, columnOf("label"));
  const bool isRated =
      first->size() > 2 && (std::ranges::any_of(*first, isRatingHeading) || numberInCell(first->back()));
  if (isRated || contentExtension(path) != ".txt" || columnOf("text1") < first->size())
    return readPairs(input, table, std::move(*first), isRated);
  Examples examples;
  for (const auto& group : readSynonyms(path)) {
    for (size_t a = 0; a < group.size(); ++a) {
      for (size_t b = a + 1; b < std::min(group.size(), a + 1 + kPartnersOfSynonym); ++b)
        examples.texts.insert(examples.texts.end(), {group[a], group[b]});
    }
  }
  return examples;
}

}  // namespace kenning
