#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "stages/report.h"

namespace kenning {
namespace {

void addNeighbors(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("neighbors", "List the model's words and phrases nearest to a phrase");
  command.footer("Example:\n  kenning neighbors \"small house\" --limit 5");
  const auto text = std::make_shared<std::string>();
  const auto limit = std::make_shared<size_t>(10);
  command.add_option("phrase", *text, "The query")->required();
  command.add_option("-n,--limit", *limit, "The most results")
      ->check(CLI::Range(size_t{0}, kMaxNeighbors))
      ->capture_default_str();
  const auto query = std::make_shared<QueryOptions>(command);
  const auto kind = std::make_shared<std::string>("both");
  const std::map<std::string, NeighborKind> kinds = {
      {"both", NeighborKind::Both}, {"word", NeighborKind::Word}, {"phrase", NeighborKind::Phrase}};
  command.add_option("--kind", *kind, "Only single words, or only phrases")->check(CLI::IsMember(kinds));
  command.callback([=] {
    printScored(query->load().neighbors(*text, *limit, query->options, kinds.at(*kind)), query->json);
  });
}

void addExplain(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("explain", "Split a score among pairs of words, or a sparse method's features");
  command.footer("Example:\n  kenning explain \"small house\" \"little cottage\"");
  const auto texts = std::make_shared<std::vector<std::string>>();
  const auto limit = std::make_shared<size_t>(20);
  command.add_option("phrases", *texts, "One or two phrases")->expected(1, 2)->required();
  command.add_option("-n,--limit", *limit, "The most features")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  const auto query = std::make_shared<QueryOptions>(command);
  command.callback([=] {
    const auto second = texts->size() == 2 ? std::optional<std::string_view>(texts->back()) : std::nullopt;
    const Explanation explanation = query->load().explain(texts->front(), second, *limit, query->options);
    if (query->json) {
      print(jsonLine(toJson(explanation)));
      return;
    }
    print(fmt::format("{:.4f}\tscore\n", explanation.score));
    for (const Feature& feature : explanation.features) {
      if (!feature.words.empty()) {
        print(fmt::format("{:.4f}\t{}\n", feature.share,
                          fmt::join(std::views::transform(feature.words, textCell), "\t")));
        continue;
      }
      print(fmt::format(
          "{:.4f}\t{}\t{}\t{}\n", feature.share, textCell(feature.description),
          textCell(feature.path + ":" + feature.word),
          feature.inferred ? fmt::format("inferred from {}", fmt::join(feature.from, " and ")) : "observed"));
    }
    if (const size_t others = explanation.featureCount - explanation.features.size())
      print(fmt::format("{:.4f}\t{} other features\n", explanation.rest, others));
  });
}

void addInfo(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("info", "Describe a model");
  command.footer("Examples:\n  kenning info my.kenning\n  kenning info en --recipe");
  const auto model = std::make_shared<Path>("en");
  command.add_option("model,-m,--model", *model, "A model file, en, en-mini or en-full")
      ->capture_default_str();
  CLI::Option* json = command.add_flag("--json", "Print JSON");
  const CLI::Option* recipe =
      command.add_flag("--recipe", "Print every setting that it was built with")->excludes(json);
  command.callback([=] {
    const auto engine = loadEngine(modelPath(*model));
    const Json info = toJson(engine->info());
    if (json->count() + recipe->count() > 0) {
      print(json->count() > 0 ? jsonLine(info) : std::string(engine->recipe));
      return;
    }
    for (const auto& [name, value] : info.items()) {
      print(fmt::format("{}: {}\n", name,
                        value.is_array()
                            ? fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), ", "))
                            : (value.is_string() ? value.get<std::string>() : value.dump())));
    }
    print(sizeReport(*engine));
  });
}

}  // namespace

void addQueryCommands(CLI::App& app) {
  for (const auto add : {addNeighbors, addExplain, addInfo}) add(app);
}

}  // namespace kenning
