#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "build/report.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/query_options.h"
#include "eval/pair_table.h"
#include "io/parallel.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kBatchTexts = 1024;
constexpr size_t kBatchBytes = size_t{1} << 20U;

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failOnFile("write", "standard output");
}

template <class Results>
void printScored(const Results& results, bool json) {
  if (json) print(jsonLine(toJson(results)));
  for (const auto& result : json ? Results() : results) print(fmt::format("{:.4f}\t{}\n", result.score, textCell(result.text)));
}

/// Texts from a list with one on each line, or from the named column of a table.
class TextReader {
 public:
  TextReader(const Path& path, const std::string& field) : input_(path) {
    input_.requireText();
    const std::string extension = contentExtension(path);
    if (field.empty() && extension != ".csv" && extension != ".tsv") return;
    column_ = std::make_unique<ColumnReader>(input_, field);
  }

  std::optional<std::string> next() {
    std::optional<std::string> text;
    while (!text || text->empty()) {
      if (column_) {
        text = column_->next();
      } else {
        const auto line = input_.line();
        text = line ? std::optional(std::string(trim(*line))) : std::nullopt;
      }
      if (!text) return text;
    }
    if (!isUtf8(*text)) input_.fail("this is not UTF-8. Save the file as UTF-8");
    if (text->size() > kMaxTextBytes) input_.fail(fmt::format("the text is longer than the limit of {} bytes", kMaxTextBytes));
    return text;
  }

 private:
  Input input_;
  std::unique_ptr<ColumnReader> column_;
};

/// Formats batches of what `next` gives on all threads, and prints them in order.
template <class Next, class BytesOf, class Format>
void stream(const Next& next, const BytesOf& bytesOf, const Format& format) {
  using Batch = std::vector<typename std::invoke_result_t<Next>::value_type>;
  const auto nextBatch = [&]() -> std::optional<Batch> {
    Batch batch;
    for (size_t bytes = 0; batch.size() < kBatchTexts && bytes < kBatchBytes; bytes += bytesOf(batch.back())) {
      auto item = next();
      if (!item) break;
      batch.push_back(std::move(*item));
    }
    return batch.empty() ? std::nullopt : std::optional(std::move(batch));
  };
  runPipeline(nextBatch, format, print);
}

void scorePairs(const Path& path, const Model& model, const QueryOptions& query) {
  Input input(path);
  TableReader table(input);
  auto first = table.next();
  if (!first) input.fail("found no pairs");
  PairTable pairs(input, table, std::move(*first), false);
  stream([&] { return pairs.next(); }, [](const PairTable::Entry& pair) { return pair.a.size() + pair.b.size(); },
         [&](const std::vector<PairTable::Entry>& batch) {
           std::string out;
           for (const auto& [a, b, rating] : batch) {
             const float score = model.similarity(a, b, query.options);
             out += query.json ? jsonLine({{"a", a}, {"b", b}, {"score", score}})
                               : fmt::format(FMT_COMPILE("{}\t{}\t{:.4f}\n"), textCell(a), textCell(b), score);
           }
           return out;
         });
}

void addSimilarity(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("similarity", "Score how alike two phrases are, from -1 to 1");
  command.footer("Examples:\n  kenning similarity \"win battle\" \"fight war\"\n  kenning similarity --pairs pairs.csv > scores.tsv");
  const auto texts = std::make_shared<std::vector<std::string>>();
  const auto pairs = std::make_shared<std::optional<Path>>();
  CLI::Option* phrases = command.add_option("phrases", *texts, "The two phrases")->expected(2);
  command.add_option("--pairs", *pairs, "A table with two columns of text, or - for standard input")->excludes(phrases);
  const auto query = std::make_shared<QueryOptions>(command);
  runOnThreads(command, [=] {
    if (!*pairs && texts->empty()) throw CLI::RequiredError("Two phrases or --pairs");
    const Model model = query->load();
    if (*pairs) {
      scorePairs(**pairs, model, *query);
      return;
    }
    const float score = model.similarity((*texts)[0], (*texts)[1], query->options);
    print(query->json ? jsonLine({{"score", score}}) : fmt::format("{:.6f}\n", score));
  });
}

/// Five decimals of a value within 1 of zero. General number formatting would take ten times as long as embedding.
void appendUnitValues(std::span<const float> values, char separator, std::string& out) {
  const size_t start = out.size();
  out.resize(start + 9 * values.size());
  char* at = &out[start];
  for (const float value : values) {
    *at = '-';
    at += value < 0 ? 1 : 0;
    const fmt::format_int digits(1'000'000 + static_cast<uint32_t>(std::lrint(std::abs(value) * 1e5F)));
    at[0] = digits.data()[1];
    at[1] = '.';
    std::copy_n(digits.data() + 2, 5, at + 2);
    at[7] = separator;
    at += 8;
  }
  out.resize(static_cast<size_t>(at - out.data()) - 1);
}

void addEmbed(CLI::App& app) {
  struct Inputs {
    std::vector<std::string> texts;
    Path file = "-";
    std::string field;
    bool binary = false;
  };
  CLI::App& command = *app.add_subcommand("embed", "Print a unit vector for each text");
  command.footer("Examples:\n  kenning embed \"neural network\"\n  kenning embed --input titles.txt --binary > titles.f32");
  const auto inputs = std::make_shared<Inputs>();
  CLI::Option* texts = command.add_option("text", inputs->texts, "The texts (default: each line of standard input that is not blank)");
  command.add_option("-i,--input", inputs->file, "A list with a text on each line, or a table")->excludes(texts);
  command.add_option("--field", inputs->field, "The table's column that holds the text");
  const auto query = std::make_shared<QueryOptions>(command);
  command.add_flag("--binary", inputs->binary, "Write only the values, as little-endian 32-bit floats")->excludes("--json");
  runOnThreads(command, [=] {
    const Model model = query->load();
    const auto format = [&](const std::vector<std::string>& batch) {
      std::vector<float> values(batch.size() * model.dimensions());
      model.embedAll(std::vector<std::string_view>(batch.begin(), batch.end()), values, query->options);
      std::string out(inputs->binary ? asBytes(std::span<const float>(values)) : "");
      for (size_t i = 0; i < batch.size() && !inputs->binary; ++i) {
        out += query->json ? "{\"text\":" + std::string(trim(jsonLine(batch[i]))) + ",\"vector\":[" : textCell(batch[i]) + "\t";
        appendUnitValues(std::span(values).subspan(i * model.dimensions(), model.dimensions()), query->json ? ',' : '\t', out);
        out += query->json ? "]}\n" : "\n";
      }
      return out;
    };
    if (!inputs->texts.empty()) {
      print(format(inputs->texts));
      return;
    }
    TextReader reader(inputs->file, inputs->field);
    stream([&] { return reader.next(); }, [](const std::string& text) { return text.size(); }, format);
  });
}

void addRank(CLI::App& app) {
  struct Inputs {
    std::string text;
    std::vector<std::string> candidates;
    Path file = "-";
    std::string field;
    size_t limit = kNoLimit;
  };
  CLI::App& command = *app.add_subcommand("rank", "Sort candidates by how alike they are to a phrase");
  command.footer("Examples:\n  kenning rank \"cheap flight\" \"low airfare\" \"red wine\"\n  kenning rank refund --input tickets.csv --field subject --limit 5");
  const auto inputs = std::make_shared<Inputs>();
  command.add_option("phrase", inputs->text, "The query")->required();
  CLI::Option* candidates = command.add_option("candidates", inputs->candidates, "The candidates (default: each line of standard input)");
  command.add_option("-i,--input", inputs->file, "A list with a candidate on each line, or a table")->excludes(candidates);
  command.add_option("--field", inputs->field, "The table's column that holds the text");
  command.add_option("-n,--limit", inputs->limit, "The most results")->check(CLI::NonNegativeNumber);
  const auto query = std::make_shared<QueryOptions>(command);
  runOnThreads(command, [=] {
    const Model model = query->load();
    std::vector<std::string> texts = inputs->candidates;
    if (texts.empty()) {
      TextReader reader(inputs->file, inputs->field);
      while (auto text = reader.next()) texts.push_back(std::move(*text));
    }
    const std::vector<std::string_view> views(texts.begin(), texts.end());
    std::vector<std::vector<Match>> parts((views.size() + kBatchTexts - 1) / kBatchTexts);
    forEachRun(views.size(), kBatchTexts, [&](size_t begin, size_t end) {
      parts[begin / kBatchTexts] = model.rank(inputs->text, std::span(views).subspan(begin, end - begin), inputs->limit, query->options);
      for (Match& match : parts[begin / kBatchTexts]) match.index += static_cast<uint32_t>(begin);
    });
    std::vector<Match> matches;
    for (std::vector<Match>& part : parts) std::ranges::move(part, std::back_inserter(matches));
    std::ranges::stable_sort(matches, std::greater(), &Match::score);
    matches.resize(std::min(matches.size(), inputs->limit));
    printScored(matches, query->json);
  });
}

void addNeighbors(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("neighbors", "List the model's words and phrases nearest to a phrase");
  command.footer("Example:\n  kenning neighbors \"small house\" --limit 5");
  const auto text = std::make_shared<std::string>();
  const auto limit = std::make_shared<size_t>(10);
  command.add_option("phrase", *text, "The query")->required();
  command.add_option("-n,--limit", *limit, "The most results")->check(CLI::Range(size_t{0}, kMaxNeighbors))->capture_default_str();
  const auto query = std::make_shared<QueryOptions>(command);
  command.callback([=] { printScored(query->load().neighbors(*text, *limit, query->options), query->json); });
}

void addExplain(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("explain", "List the features that two phrases share, or one phrase's own");
  command.footer("Example:\n  kenning explain \"small house\" \"little cottage\"");
  const auto texts = std::make_shared<std::vector<std::string>>();
  const auto limit = std::make_shared<size_t>(20);
  command.add_option("phrases", *texts, "One or two phrases")->expected(1, 2)->required();
  command.add_option("-n,--limit", *limit, "The most features")->check(CLI::NonNegativeNumber)->capture_default_str();
  const auto query = std::make_shared<QueryOptions>(command);
  command.callback([=] {
    const auto second = texts->size() == 2 ? std::optional<std::string_view>(texts->back()) : std::nullopt;
    const Explanation explanation = query->load(true).explain(texts->front(), second, *limit, query->options);
    if (query->json) {
      print(jsonLine(toJson(explanation)));
      return;
    }
    print(fmt::format("{:.4f}\tscore\n", explanation.score));
    for (const Feature& feature : explanation.features) {
      print(fmt::format("{:.4f}\t{}\t{}\t{}\n", feature.share, textCell(feature.description), textCell(feature.path + ":" + feature.word),
                        feature.inferred ? fmt::format("inferred from {}", fmt::join(feature.from, " and ")) : "observed"));
    }
    if (const size_t others = explanation.featureCount - explanation.features.size()) print(fmt::format("{:.4f}\t{} other features\n", explanation.rest, others));
  });
}

void addInfo(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("info", "Describe a model");
  command.footer("Examples:\n  kenning info my.kenning\n  kenning info en --recipe");
  const auto model = std::make_shared<Path>("en");
  command.add_option("model,-m,--model", *model, "A model file, en or en-full")->capture_default_str();
  CLI::Option* json = command.add_flag("--json", "Print JSON");
  const CLI::Option* recipe = command.add_flag("--recipe", "Print every setting that it was built with")->excludes(json);
  command.callback([=] {
    const auto engine = loadEngine(modelPath(*model));
    const Json info = toJson(Model(engine->bytes).info());
    if (json->count() + recipe->count() > 0) {
      print(json->count() > 0 ? jsonLine(info) : std::string(engine->recipe));
      return;
    }
    for (const auto& [name, value] : info.items()) {
      print(fmt::format("{}: {}\n", name, value.is_array() ? fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), ", "))
                                                           : (value.is_string() ? value.get<std::string>() : value.dump())));
    }
    print(sizeReport(*engine));
  });
}

}  // namespace

void addQueryCommands(CLI::App& app) {
  for (const auto add : {addSimilarity, addNeighbors, addRank, addEmbed, addExplain, addInfo}) add(app);
}

}  // namespace kenning
