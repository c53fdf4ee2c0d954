// The jobs that take a table, and give its rows back with new columns.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "cli/whole_table.h"
#include "io/strings.h"
#include "share_out.h"

namespace kenning {
namespace {

Json rounded(float score) {
  constexpr double kSteps = 10'000;
  return std::round(score * kSteps) / kSteps;
}

/// What every job has: a table, a model and a place for the result.
struct Job {
  Job(CLI::App& command, const std::string& tableName) : table(command, tableName), model(command) {
    command.add_option("-o,--output", output,
                       "The file to write: .csv, .tsv or .jsonl (default: standard output, with tabs)");
    command.add_flag("--json", json, "Write JSON lines");
  }

  void run(const WholeTable* other, const std::function<void(const Model&, const Runner&)>& work) {
    if (output) {
      refuseToReplace(*output, {table.path(), other != nullptr ? other->path() : "", model.file()});
      requireWritable(*output);
    }
    table.read();
    work(model.load(), runnerWithProgress());
    using Format = WholeTable::Format;
    const std::string extension = output ? contentExtension(*output) : "";
    const Format format = json || extension.starts_with(".json")
                              ? Format::JsonLines
                              : (extension == ".csv" ? Format::Commas : Format::Tabs);
    if (!output) return table.write(format, print);
    AtomicFile file(*output);
    table.write(format, [&file](const std::string& line) { file.write(line); });
    file.commit();
  }

  WholeTable table;
  ModelOption model;
  std::optional<Path> output;
  bool json = false;
};

/// For each row, its group's number and its score there.
std::vector<std::optional<std::pair<size_t, float>>> placesIn(size_t rows, const auto& groups) {
  std::vector<std::optional<std::pair<size_t, float>>> places(rows);
  for (size_t group = 0; const std::vector<Match>& members : groups) {
    for (const Match& member : members) places[member.index] = {group, member.score};
    ++group;
  }
  return places;
}

void addDuplicates(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("duplicates", "Mark each row that says what an earlier one does");
  command.footer(
      "Rows whose duplicate_of is empty are the ones to keep.\n\nExample:\n  kenning duplicates tickets.csv "
      "--field subject -o marked.csv");
  const auto job = std::make_shared<Job>(command, "table");
  const auto options = std::make_shared<DuplicateOptions>();
  command.add_option("--min-score", options->minScore, "The lowest score of a duplicate")
      ->capture_default_str();
  command.add_flag("--ignore-details", options->ignoreDetails,
                   "Let numbers, codes, names, negation and direction differ");
  runOnThreads(command, [=] {
    job->run(nullptr, [&](const Model& model, const Runner& runner) {
      WholeTable& table = job->table;
      const auto texts = table.texts();
      const auto groups = findDuplicates(model, texts, *options, {}, runner);
      const auto places = placesIn(texts.size(), groups);
      const auto firstOf = [&](size_t row) {
        return places[row] ? groups[places[row]->first][0].index : row;
      };
      table.addColumn("group",
                      [&](size_t row) { return places[row] ? Json(places[row]->first + 1) : Json(); });
      table.addColumn("duplicate_of", [&](size_t row) {
        return firstOf(row) != row ? Json(table.idOf(firstOf(row))) : Json();
      });
      table.addColumn("score",
                      [&](size_t row) { return places[row] ? rounded(places[row]->second) : Json(); });
    });
  });
}

void addMatch(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("match", "Give each row of one table its partner in another");
  command.footer("Example:\n  kenning match ours.csv theirs.csv --field name --right-field title --unique");
  const auto job = std::make_shared<Job>(command, "left");
  const auto right = std::make_shared<WholeTable>(command, "right", "right-");
  const auto options = std::make_shared<MatchOptions>();
  command.add_option("--min-score", options->minScore,
                     "The lowest score of a partner; 0 always answers (default: by how the lists fit)");
  command.add_flag("--unique", options->unique, "Give each row of right at most once");
  runOnThreads(command, [=] {
    job->run(right.get(), [&](const Model& model, const Runner& runner) {
      WholeTable& table = job->table;
      right->read(&table);
      const auto matches = matchLists(model, table.texts(), right->texts(), *options, runner);
      table.addColumn("match_id", [&](size_t row) {
        return matches[row] ? Json(right->idOf(matches[row]->index)) : Json();
      });
      table.addColumn("match", [&](size_t row) { return matches[row] ? Json(matches[row]->text) : Json(); });
      table.addColumn("score",
                      [&](size_t row) { return matches[row] ? rounded(matches[row]->score) : Json(); });
    });
  });
}

void addClassify(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("classify", "Label each row as some examples are labelled");
  command.footer(
      "An empty label means none of them, in the examples too.\n\nExample:\n  kenning classify examples.csv "
      "tickets.csv --field subject");
  const auto examples = std::make_shared<WholeTable>(command, "examples", "example-");
  const auto job = std::make_shared<Job>(command, "table");
  const auto heading = std::make_shared<std::string>("label");
  command.add_option("--label", *heading, "The column of examples that holds the label")
      ->capture_default_str();
  runOnThreads(command, [=] {
    job->run(examples.get(), [&](const Model& model, const Runner& runner) {
      WholeTable& table = job->table;
      examples->read(&table);
      const auto labels = examples->column(*heading, "label");
      StringMap<std::string_view> spellings;  // "Refund" and "refund" are one label.
      std::vector<Example> lessons;
      for (const std::string_view text : examples->texts()) {
        const std::string_view typed = labels[lessons.size()];
        const std::string_view label = spellings.emplace(asciiLower(typed), typed).first->second;
        lessons.push_back({text, label.empty() ? std::nullopt : std::optional(label)});
      }
      const auto results = Classifier(model, lessons, runner).classify(table.texts(), runner);
      table.addColumn("label", [&](size_t row) { return toJson(results[row].label); });
      table.addColumn("confidence", [&](size_t row) { return rounded(results[row].confidence); });
    });
  });
}

void addCluster(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("cluster", "Group the rows into named themes");
  command.footer("Example:\n  kenning cluster answers.csv --field comment --count 8");
  const auto job = std::make_shared<Job>(command, "table");
  const auto count = std::make_shared<std::optional<size_t>>();
  command.add_option("--count", *count, "How many themes (default: chosen)")
      ->check(CLI::Range(size_t{1}, kMaxThemes));
  runOnThreads(command, [=] {
    job->run(nullptr, [&](const Model& model, const Runner& runner) {
      const auto texts = job->table.texts();
      const auto themes = findThemes(model, texts, *count, runner);
      const auto places = placesIn(texts.size(), std::views::transform(themes, &Theme::members));
      job->table.addColumn(
          "theme", [&](size_t row) { return places[row] ? Json(themes[places[row]->first].name) : Json(); });
      job->table.addColumn("score",
                           [&](size_t row) { return places[row] ? rounded(places[row]->second) : Json(); });
    });
  });
}

void addKeyPhrases(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("key-phrases", "Give each row its main phrases");
  command.footer("Example:\n  kenning key-phrases reviews.csv --field body --limit 3");
  const auto job = std::make_shared<Job>(command, "table");
  const auto limit = std::make_shared<size_t>(5);
  command.add_option("-n,--limit", *limit, "The most phrases")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  runOnThreads(command, [=] {
    job->run(nullptr, [&](const Model& model, const Runner& runner) {
      const auto texts = job->table.texts();
      std::vector<std::string> lists(texts.size());
      shareOut(runner, "reading", texts.size(), [&](Share share) {
        for (uint32_t row = 0; share.next(row);) {
          for (const Neighbor& phrase : findKeyPhrases(model, texts[row], *limit))
            lists[row].append(lists[row].empty() ? "" : "; ").append(phrase.text);
        }
      });
      job->table.addColumn("key_phrases", [&](size_t row) { return lists[row]; });
    });
  });
}

}  // namespace

void addJobCommands(CLI::App& app) {
  for (const auto add : {addDuplicates, addMatch, addClassify, addCluster, addKeyPhrases}) add(app);
}

}  // namespace kenning
