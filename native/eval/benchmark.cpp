#include "eval/benchmark.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "eval/pair_table.h"
#include "format/string_table.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kExamplesPerIntent = 5;
constexpr size_t kPlacesOfSearch = 10;

/// Routing and grouping compare every example with every other.
constexpr size_t kMaxExamples = 10'000;

using JobJson = nlohmann::json;

/// MEN and others write "sun-n" for the noun.
bool hasTag(std::string_view word) {
  return word.size() > 2 && (word.ends_with("-n") || word.ends_with("-v") || word.ends_with("-j"));
}

std::string withoutTag(std::string_view word) {
  return std::string(word.substr(0, word.size() - (hasTag(word) ? 2 : 0)));
}

class BenchmarkReader {
 public:
  BenchmarkReader(const Path& path, Participants participants) : input_(path), participants_(participants) {
    benchmark_.name = path.filename().string();
  }

  Benchmark read() && {
    const std::string_view start = trim(input_.peek(256).substr(0, 256));
    if (start.starts_with('{')) {
      readJson();
    } else if (start.starts_with("OBJ ") || start.starts_with("SBJ ")) {
      readRelativeClauses();
    } else if (start.starts_with("#word\tWord1_mean")) {
      readLiterality();
    } else {
      readTable();
    }
    if (benchmark_.pairs.size() < 2 && benchmark_.items() == benchmark_.pairs.size())
      input_.fail("found fewer than two rated pairs");
    return std::move(benchmark_);
  }

 private:
  uint32_t idOf(const std::string& text, std::optional<PhraseType> type = {}) {
    const auto [found, isNew] = ids_.emplace(std::pair(text, type), benchmark_.texts.size());
    if (isNew) benchmark_.texts.push_back({text, type});
    return found->second;
  }

  double number(std::string_view cell) const {
    const auto value = numberInCell(std::string(cell));
    if (!value) input_.fail(fmt::format("\"{}\" is not a number", cell.substr(0, 40)));
    return *value;
  }

  void requireCells(size_t found, size_t expected) const {
    if (found < expected) input_.fail(fmt::format("found {} cells, expected {}", found, expected));
  }

  void addRating(const std::string& participant, uint32_t a, uint32_t b, std::string_view rating) {
    const double who =
        number(participant.substr(std::min(participant.find_first_of("0123456789"), participant.size())));
    if (who < participants_.first || who > participants_.last) return;
    const auto [found, isNew] = pairIds_.emplace(std::minmax(a, b), benchmark_.pairs.size());
    if (isNew) benchmark_.pairs.push_back({a, b, {}});
    benchmark_.pairs[found->second].ratings.push_back(number(rating));
  }

  /// Mitchell and Lapata 2010. A verb-object row gives the noun first.
  void addPhraseRating(const Row& row) {
    requireCells(row.size(), 8);
    static const std::map<std::string, PhraseType> kTypes = {{"adjectivenouns", PhraseType::AdjectiveNoun},
                                                             {"compoundnouns", PhraseType::NounNoun},
                                                             {"verbobjects", PhraseType::VerbObject}};
    const auto type = kTypes.find(asciiLower(row[1]));
    if (type == kTypes.end())
      input_.fail(fmt::format("\"{}\" is not one of Mitchell and Lapata's phrase types", row[1]));
    const size_t first = type->second == PhraseType::VerbObject ? 1 : 0;
    const auto phraseAt = [&](size_t column) {
      return idOf(row[column + first] + " " + row[column + 1 - first], type->second);
    };
    const uint32_t a = phraseAt(3);
    addRating(row[0], a, phraseAt(5), row[7]);
  }

  /// Mitchell and Lapata 2008: a subject with a verb, and with a landmark verb.
  void addLandmarkRating(const Row& row) {
    requireCells(row.size(), 5);
    const uint32_t a = idOf(row[2] + " " + row[1], PhraseType::SubjectVerb);
    addRating(row[0], a, idOf(row[2] + " " + row[3], PhraseType::SubjectVerb), row[4]);
  }

  /// Turney 2012. The phrase's own two words are left out of the choices, as is usual.
  void addChoice(const Row& row) {
    requireCells(row.size(), 8);
    constexpr uint32_t kRightColumn = 1;
    constexpr std::array<uint32_t, 5> kColumns = {4, 5, 6, 7, kRightColumn};
    benchmark_.questions.push_back(
        {idOf(row[0]), kRightColumn, benchmark_.candidates.size(), kColumns.size()});
    for (const uint32_t column : kColumns) benchmark_.candidates.push_back({idOf(row[column]), column});
  }

  void readTable() {
    TableReader table(input_);
    std::optional<Row> row = table.firstBelowTitles();
    if (!row) return;
    if (row->size() >= 6 && asciiLower((*row)[0]) == "participant") {
      const bool landmarks = asciiLower((*row)[1]) == "verb";
      while ((row = table.next())) landmarks ? addLandmarkRating(*row) : addPhraseRating(*row);
    } else if (table.separator() == "|" && row->size() == 8) {
      for (; row; row = table.next()) addChoice(*row);
    } else {
      PairTable pairs(input_, table, std::move(*row), true);
      while (const auto entry = pairs.next()) {
        const bool tagged = hasTag(entry->a) && hasTag(entry->b);
        const uint32_t a = idOf(tagged ? withoutTag(entry->a) : entry->a);
        benchmark_.pairs.push_back({a, idOf(tagged ? withoutTag(entry->b) : entry->b), {entry->rating}});
      }
    }
  }

  /// Reddy et al. 2011: how literal each word is in a compound, against its similarity to the compound.
  void readLiterality() {
    input_.line();
    while (const auto line = input_.line()) {
      const auto cells = splitWords(*line);
      if (cells.empty()) continue;
      requireCells(cells.size(), 5);
      const uint32_t compound = idOf(withoutTag(cells[0]) + " " + withoutTag(cells[1]));
      for (const size_t word : {0, 1})
        benchmark_.pairs.push_back({compound, idOf(withoutTag(cells[word])), {number(cells[2 + 2 * word])}});
    }
  }

  /// Rimell et al. 2016: each term ranks all the relative clauses.
  void readRelativeClauses() {
    ankerl::unordered_dense::set<uint32_t> terms;
    while (const auto line = input_.line()) {
      auto cells = splitWords(*line);
      if (cells.empty()) continue;
      requireCells(cells.size(), 6);
      for (std::string_view& cell : cells) cell = cell.substr(0, cell.rfind('_'));
      const uint32_t term = *terms.insert(idOf(std::string(cells[1]))).first;
      benchmark_.candidates.push_back(
          {idOf(fmt::format("{} that {} {}", cells[2], cells[4], cells[5])), term});
    }
    benchmark_.ranksAll = true;
    for (const uint32_t term : terms)
      benchmark_.questions.push_back({term, term, 0, benchmark_.candidates.size()});
  }

  void readJson() {
    try {
      const JobJson document = JobJson::parse(input_.rest());
      document.contains("kind") ? readJob(document) : readIntents(document);
    } catch (const JobJson::exception& error) {
      input_.fail(fmt::format(
          R"(expected a job set with a "kind", or JSON like CLINC150's with [text, intent] pairs in "train" and "val": {:.200})",
          error.what()));
    }
  }

  void readJob(const JobJson& job) {
    const auto listed = [&job](const char* name) -> const auto& {
      return job.at(name).get_ref<const JobJson::array_t&>();
    };
    const std::string kind = job.at("kind");
    if (kind == "search" || kind == "match") {
      benchmark_.places = kind == "search" ? kPlacesOfSearch : 1;
      for (const JobJson& text : listed("texts")) benchmark_.candidates.push_back({idOf(text), 0});
      for (const JobJson& query : listed("queries")) {
        benchmark_.searches.push_back({idOf(query.at("text")), query.at("right")});
        for (const uint32_t right : benchmark_.searches.back().right)
          requirePosition(right, benchmark_.candidates.size());
      }
    } else if (kind == "route" || kind == "group") {
      readLabelled(listed(kind == "route" ? "examples" : "texts"),
                   kind == "route" ? listed("tests") : std::span<const JobJson>());
    } else if (kind == "rate") {
      for (const JobJson& pair : listed("pairs"))
        benchmark_.pairs.push_back({idOf(pair.at(0)), idOf(pair.at(1)), {pair.at(2).get<double>()}});
    } else if (kind == "choose") {
      for (const JobJson& question : listed("questions")) {
        const std::vector<std::string> options = question.at("options");
        benchmark_.questions.push_back(
            {idOf(question.at("text")), question.at("right"), benchmark_.candidates.size(), options.size()});
        requirePosition(benchmark_.questions.back().label, options.size());
        for (uint32_t i = 0; i < options.size(); ++i) benchmark_.candidates.push_back({idOf(options[i]), i});
      }
    } else {
      input_.fail("a job set's kind must be search, match, route, group, rate or choose");
    }
  }

  void requirePosition(uint32_t position, size_t count) const {
    if (position >= count)
      input_.fail(fmt::format("a right answer is number {}, counting from 0, of only {}", position, count));
  }

  void readLabelled(std::span<const JobJson> examples, std::span<const JobJson> tests) {
    if (examples.empty() || examples.size() > kMaxExamples)
      input_.fail(fmt::format("expected from 1 to {} labelled texts", kMaxExamples));
    StringSet labels;
    const auto labelled = [&](const JobJson& item, bool mayBeNone) {
      const JobJson& label = item.at("label");
      return Benchmark::Candidate{idOf(item.at("text")), mayBeNone && label.is_null()
                                                             ? kNone
                                                             : intern(labels, label.get<std::string>())};
    };
    for (const JobJson& example : examples) benchmark_.examples.push_back(labelled(example, false));
    for (const JobJson& test : tests) benchmark_.tests.push_back(labelled(test, true));
  }

  /// CLINC150: each validation query goes to the nearest of the first few training examples of each intent.
  void readIntents(const JobJson& document) {
    using Examples = std::vector<std::pair<std::string, std::string>>;
    auto training = document.at("train").get<Examples>();
    const auto queries = document.at("val").get<Examples>();
    StringMap<size_t> seen;
    std::erase_if(training, [&](const auto& example) { return ++seen[example.second] > kExamplesPerIntent; });
    if (training.empty()) return;
    StringSet intents;
    for (const auto& [text, intent] : training)
      benchmark_.candidates.push_back({idOf(text), intern(intents, intent)});
    for (const auto& [text, intent] : queries)
      benchmark_.questions.push_back({idOf(text), intern(intents, intent), 0, training.size()});
  }

  Input input_;
  Participants participants_;
  Benchmark benchmark_;
  std::map<std::pair<std::string, std::optional<PhraseType>>, uint32_t> ids_;
  std::map<std::pair<uint32_t, uint32_t>, size_t> pairIds_;
};

}  // namespace

Benchmark readBenchmark(const Path& path, Participants participants) {
  return BenchmarkReader(path, participants).read();
}

}  // namespace kenning
