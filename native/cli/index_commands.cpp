#include <deque>

#include "adapt/examples.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "corpus/record_files.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr uint64_t kMaxIndexBytes = 4'000'000'000;

/// Appends the object's values as the JavaScript API passes them. `kept` holds the text of those that are
/// JSON.
void appendValues(const Json& object, std::deque<std::string>& kept, Item& item) {
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
    const auto append = [&](const Json& own, bool inList) {
      item.push_back({name,
                      own.is_string() ? own.get_ref<const std::string&>() : kept.emplace_back(own.dump()),
                      !own.is_string(), inList});
    };
    if (!value.is_array() || value.empty()) {
      append(value, false);
      continue;
    }
    for (const Json& member : value) append(member, true);
  }
}

IndexOptions::Field parseField(const std::string& text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos) return {text};
  const auto weight = parseNumber<float>(std::string_view(text).substr(equals + 1));
  if (!weight) throw CLI::ValidationError("--field", "the weight in " + text + " is not a number");
  return {text.substr(0, equals), *weight};
}

struct IndexArguments : RecordSettings {
  std::vector<Path> inputs;
  Path output;
  std::vector<std::string> weightedFields;
  std::optional<Path> synonyms;
};

void writeIndex(IndexArguments arguments, const ModelOption& model) {
  refuseToReplace(arguments.output, arguments.inputs);
  refuseToReplace(arguments.output, {model.file(), arguments.synonyms.value_or("")});
  requireWritable(arguments.output);
  IndexOptions options;
  for (const std::string& field : arguments.weightedFields)
    arguments.fields.push_back(options.fields.emplace_back(parseField(field)).name);
  if (arguments.synonyms) options.synonyms = readSynonyms(*arguments.synonyms);
  const FileRecords found = readRecords(arguments.inputs, arguments);
  reportSkipped(found.skipped);
  if (options.fields.empty() && found.hasPages) options.fields = {{"title", 3}, {"body", 1}};
  for (const std::string& field :
       arguments.fields.empty() && !found.hasPages ? Row{"text"} : arguments.fields) {
    if (std::ranges::none_of(
            found.records, [&](const Json& record) { return record.is_string() || record.contains(field); }))
      throw Error(errors::kBadInput,
                  fmt::format("no record has the field \"{}\". Name those to search with --field", field));
  }
  std::deque<std::string> kept;
  std::vector<Item> items;
  for (const Json& record : found.records) {
    Item& item = items.emplace_back();
    record.is_string() ? item.push_back({"text", record.get_ref<const std::string&>()})
                       : appendValues(record, kept, item);
  }
  TextIndex index(model.load(), std::move(options));
  index.add(items, runnerWithProgress());
  const std::string bytes = index.save();
  writeFile(arguments.output, bytes);
  fmt::print(stderr, "wrote {}: {} records, {} kB\n", arguments.output.string(), index.size(),
             bytes.size() / 1000);
}

void addIndex(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("index", "Make a search index of pages or a table, for a web page to load");
  command.footer(
      "A page gives a record for each section: { id, url, page, title, body }.\n\nExamples:\n"
      "  kenning index docs/ --base-url /docs/ -o site.index\n"
      "  kenning index products.csv --id sku --field name=3 --field description -o products.index");
  const auto arguments = std::make_shared<IndexArguments>();
  command
      .add_option("inputs", arguments->inputs,
                  "Folders of Markdown or HTML, such pages, tables, JSON or lists")
      ->required();
  command.add_option("-o,--output", arguments->output, "The index to write")->required();
  command.add_option("--id", arguments->idColumn,
                     "The column that names a record (default: id, or else its number from 0)");
  command
      .add_option("--field", arguments->weightedFields,
                  "NAME or NAME=WEIGHT of a field to search; may be repeated (default: text, or for pages "
                  "title=3 and body)")
      ->allow_extra_args(false);
  command.add_option("--synonyms", arguments->synonyms, "A file with a group on each line, between commas");
  command.add_option("--base-url", arguments->baseUrl, "What each page's link starts with");
  command.add_option("--link-extension", arguments->markdownExtension,
                     "What a Markdown page's link ends with, such as .html or / (default: nothing)");
  const auto model = std::make_shared<ModelOption>(command);
  runOnThreads(command, [=] { writeIndex(*arguments, *model); });
}

/// NAME=VALUE allows the string, and also the number, true, false or null that is written so.
std::vector<Value> parseFilter(std::span<const std::string> conditions) {
  std::vector<Value> filter;
  for (const std::string_view condition : conditions) {
    const size_t equals = condition.find('=');
    if (equals == std::string_view::npos) throw CLI::ValidationError("--filter", "write it as NAME=VALUE");
    for (const bool isJson : {false, true})
      filter.push_back({condition.substr(0, equals), condition.substr(equals + 1), isJson});
  }
  return filter;
}

void printHits(const std::vector<Hit>& hits, bool json) {
  Json all = Json::array();
  for (const Hit& hit : hits) {
    const Json record = parseRecord(hit.record);
    Json& found = all.emplace_back(Json{{"id", record.is_object() ? record.at("id") : Json(hit.index)}});
    found.update(toJson(hit));
    found["record"] = record;
    if (!json)
      print(fmt::format("{:.4f}\t{}\t{}\n", hit.score, textCell(cellText(found["id"])), textCell(hit.text)));
  }
  if (json) print(jsonLine(all));
}

void addSearch(CLI::App& app) {
  struct Arguments : SearchOptions {
    Path index;
    std::string query;
    std::vector<std::string> conditions;
    bool json = false;
  };
  CLI::App& command =
      *app.add_subcommand("search", "Search an index, and print each result's score, id and best passage");
  command.footer("Example:\n  kenning search site.index \"reset passw\" --limit 5");
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("index", arguments->index, "From `kenning index`, or from `index.save()`")->required();
  command.add_option("query", arguments->query, "Its words may be half-typed or misspelt")->required();
  command.add_option("-n,--limit", arguments->limit, "The most results")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  command.add_option("--min-score", arguments->minScore,
                     "The lowest score to print; 0.3 keeps out what is unrelated");
  const std::map<std::string, Evidence> evidence = {
      {"both", Evidence::Both}, {"meaning", Evidence::Meaning}, {"letters", Evidence::Letters}};
  command
      .add_option_function<std::string>(
          "--by", [=](const std::string& name) { arguments->by = evidence.at(name); },
          "The evidence (default: both)")
      ->check(CLI::IsMember(evidence));
  command
      .add_option("--filter", arguments->conditions,
                  "NAME=VALUE that a record must have; repeat a name to allow more values")
      ->allow_extra_args(false);
  command.add_flag("--json", arguments->json, "Print JSON");
  const auto model = std::make_shared<ModelOption>(command);
  command.callback([=] {
    const Model loaded = model->load();
    const TextIndex index = namingFile(arguments->index, kMaxIndexBytes, [&](const std::string& bytes) {
      return TextIndex::load(loaded, bytes);
    });
    arguments->filter = parseFilter(arguments->conditions);
    printHits(index.search(arguments->query, *arguments), arguments->json);
  });
}

}  // namespace

void addIndexCommands(CLI::App& app) {
  for (const auto add : {addIndex, addSearch}) add(app);
}

}  // namespace kenning
