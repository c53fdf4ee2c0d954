#include <fmt/format.h>

#include <cstring>

#include "cli/build_options.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "eval/tune.h"
#include "io/table.h"

namespace kenning {
namespace {

struct EvalOptions {
  std::vector<Path> files;
  std::pair<uint32_t, uint32_t> participants{0, UINT32_MAX};
  size_t resamples = 500;
  size_t worst = 0;
  bool givenTypes = false;
  bool listTexts = false;
  std::optional<Path> embeddings;
};

void addParticipants(CLI::App& command, std::pair<uint32_t, uint32_t>& range) {
  command.add_option("--participants", range, "Mitchell and Lapata's participants to count, such as 1-108")
      ->delimiter('-')
      ->type_name("FIRST-LAST");
}

std::vector<Benchmark> readAll(const std::vector<Path>& files, std::pair<uint32_t, uint32_t> participants) {
  std::vector<Benchmark> benchmarks;
  benchmarks.reserve(files.size());
  for (const Path& file : files)
    benchmarks.push_back(readBenchmark(file, {participants.first, participants.second}));
  return benchmarks;
}

Similarity outsideSimilarity(const Path& path, const Benchmark& benchmark) {
  const std::string bytes = readFile(path);
  const size_t textBytes = sizeof(float) * benchmark.texts.size();
  Matrix vectors(static_cast<Index>(bytes.size() / textBytes), std::ssize(benchmark.texts));
  if (vectors.size() > 0) std::memcpy(vectors.data(), bytes.data(), bytes.size() / textBytes * textBytes);
  if (bytes.empty() || bytes.size() % textBytes != 0 || !vectors.allFinite()) {
    throw Error(errors::kBadInput,
                fmt::format("{} must hold finite 32-bit floats, equally many for each of {} texts",
                            path.string(), benchmark.texts.size()));
  }
  normalizeColumns(vectors);
  return similarityOf(std::move(vectors));
}

Json reportOn(const Benchmark& benchmark, const Similarity& similarity, const Engine* model,
              const EvalOptions& options) {
  Json report{{"set", benchmark.name}, {"items", benchmark.items()}};
  if (model != nullptr) {
    const KnownShare coverage = coverageOf(benchmark, *model);
    report["coverage"] = coverage.known;
    if (coverage.rightTypes) report["rightTypes"] = *coverage.rightTypes;
  }
  for (const auto& [group, name, estimate] : evaluate(benchmark, similarity, options.resamples)) {
    report["scores"][group][name] = {
        {"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
  }
  for (const auto& [pair, modelRank, humanRank] : worstPairs(benchmark, similarity, options.worst)) {
    report["worst"].push_back({{"a", benchmark.texts[benchmark.pairs[pair].a].text},
                               {"b", benchmark.texts[benchmark.pairs[pair].b].text},
                               {"modelRank", modelRank},
                               {"humanRank", humanRank}});
  }
  return report;
}

void printReport(const Json& report) {
  fmt::print("{}: {} items", textCell(report["set"].get<std::string>()), report["items"].get<size_t>());
  if (report.contains("coverage")) fmt::print(", coverage {:.1f}%", 100 * report["coverage"].get<double>());
  if (report.contains("rightTypes"))
    fmt::print(", analyzer's type right for {:.1f}%", 100 * report["rightTypes"].get<double>());
  for (const auto& [group, measures] : report["scores"].items()) {
    fmt::print("\n  {:<15}", group);
    for (const auto& [name, estimate] : measures.items()) {
      const bool twoProtocols = measures.contains("pooled") && name != "pearson";
      const std::string label =
          twoProtocols ? (name == "pooled" ? "spearman pooled" : "spearman mean") : name;
      fmt::print("  {} {:.3f} [{:.3f}, {:.3f}]", label, estimate["value"].get<double>(),
                 estimate["low"].get<double>(), estimate["high"].get<double>());
    }
  }
  fmt::print("{}\n", report.contains("worst") ? "\nphrase 1\tphrase 2\tmodel's rank\tpeople's rank" : "");
  for (const Json& pair : report.value("worst", Json::array())) {
    fmt::print("{}\t{}\t{}\t{}\n", textCell(pair["a"].get<std::string>()),
               textCell(pair["b"].get<std::string>()), pair["modelRank"].get<double>(),
               pair["humanRank"].get<double>());
  }
}

void runEval(const EvalOptions& options, const QueryOptions& query) {
  if ((options.listTexts || options.embeddings) && options.files.size() > 1)
    throw CLI::ValidationError("--list-texts and --embeddings take one set");
  const std::vector<Benchmark> benchmarks = readAll(options.files, options.participants);
  if (options.listTexts) {
    Json texts;
    for (const Benchmark::Text& text : benchmarks[0].texts) texts.push_back(text.text);
    fmt::print("{}", jsonLine(texts));
    return;
  }
  const auto model = options.embeddings ? nullptr : loadEngine(query.modelFile());
  for (const Benchmark& benchmark : benchmarks) {
    const Similarity similarity =
        options.embeddings
            ? outsideSimilarity(*options.embeddings, benchmark)
            : similarityOf(benchmark, *model, model->resolve(query.options), options.givenTypes);
    const Json report = reportOn(benchmark, similarity, model.get(), options);
    query.json ? fmt::print("{}", jsonLine(report)) : printReport(report);
  }
}

void addEval(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("eval", "Measure a model on people's ratings, or on a job such as search");
  command.footer(
      "Examples:\n  kenning eval ml2010.txt SimLex-999.txt\n  kenning eval my-pairs.csv --method tim --worst "
      "10");
  const auto options = std::make_shared<EvalOptions>();
  command
      .add_option("files", options->files,
                  "Public sets as published, job sets, or tables of two phrases and a rating")
      ->required();
  const auto query = std::make_shared<QueryOptions>(command);
  command.add_flag("--given-types", options->givenTypes,
                   "Use the set's own phrase types, not the analyzer's");
  addParticipants(command, options->participants);
  command
      .add_option("--worst", options->worst,
                  "List this many pairs that the model and people rank most differently")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--resamples", options->resamples, "For the 95% bootstrap interval")
      ->check(CLI::Range(0, 100000))
      ->capture_default_str();
  command.add_flag("--list-texts", options->listTexts,
                   "Print the set's texts as JSON, for another system to embed");
  command.add_option("--embeddings", options->embeddings,
                     "Score that system's vectors: 32-bit floats, in the listed order");
  runOnThreads(command, [=] { runEval(*options, *query); });
}

void addTune(CLI::App& app) {
  struct TuneOptions {
    std::vector<Path> development;
    std::pair<uint32_t, uint32_t> participants{0, UINT32_MAX};
    Path output;
    TuningGrid grid;
  };
  CLI::App& command = *app.add_subcommand(
      "tune", "Search the count spaces' settings on development data, and write a recipe");
  command.footer("Example:\n  kenning tune wikipedia/ --set apt.words=30000 --dev pairs.tsv -o tuned.toml");
  const auto building = std::make_shared<BuildOptions>(command);
  const auto options = std::make_shared<TuneOptions>();
  command.add_option("--dev", options->development, "A rated set, as for eval; may be repeated")
      ->required()
      ->allow_extra_args(false);
  addParticipants(command, options->participants);
  command.add_option("-o,--output", options->output, "The recipe to write")->required();
  command.add_option("--shifts", options->grid.shifts, "PPMI shifts to try")
      ->delimiter(',')
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
  command.add_option("--windows", options->grid.windows, "Window widths to try")
      ->delimiter(',')
      ->check(CLI::Range(1, 20))
      ->capture_default_str();
  command.add_option("--neighbors", options->grid.neighbors, "Numbers of neighbours to try")
      ->delimiter(',')
      ->check(CLI::Range(0, 10000))
      ->capture_default_str();
  runOnThreads(command, [=] {
    const std::vector<Benchmark> development = readAll(options->development, options->participants);
    BuildInputs inputs = building->inputsFor(options->output, Product::Recipe);
    refuseToReplace(options->output, options->development);
    requireWritable(options->output);
    constexpr uint32_t kDefaultWords = 30'000;
    if (inputs.recipe.apt.words == 0 && inputs.recipe.window.words == 0)
      inputs.recipe.apt.words = inputs.recipe.window.words = kDefaultWords;
    Recipe recipe = inputs.recipe;
    Stages stages(std::move(inputs));
    if (recipe.apt.words > 0)
      recipe.apt = tuneCountSpace(stages, CountKind::Typed, options->grid, development);
    if (recipe.window.words > 0)
      recipe.window = tuneCountSpace(stages, CountKind::Window, options->grid, development);
    writeFile(options->output, recipe.text());
    stages.work().finish();
    fmt::print("{}", recipe.text({"apt.shift", "apt.union", "apt.inter", "window.shift", "window.width",
                                  "window.union", "window.inter"}));
  });
}

}  // namespace

void addEvalCommands(CLI::App& app) {
  addEval(app);
  addTune(app);
}

}  // namespace kenning
