// The queries that take lists and tables, and work through them on all threads.
#include <fmt/compile.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "eval/pair_table.h"
#include "io/parallel.h"
#include "io/strings.h"

namespace kenning {
namespace {

// Small enough that the allocator reuses a batch's memory, and does not ask the system for new pages each
// time.
constexpr size_t kBatchTexts = 64;
constexpr size_t kRankedAtOnce = 1024;
constexpr size_t kBatchBytes = size_t{1} << 20U;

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
    if (text->size() > kMaxTextBytes)
      input_.fail(fmt::format("the text is longer than the limit of {} bytes", kMaxTextBytes));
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
    for (size_t bytes = 0; batch.size() < kBatchTexts && bytes < kBatchBytes;
         bytes += bytesOf(batch.back())) {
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
  stream([&] { return pairs.next(); },
         [](const PairTable::Entry& pair) { return pair.a.size() + pair.b.size(); },
         [&](const std::vector<PairTable::Entry>& batch) {
           std::string out;
           for (const auto& [a, b, rating] : batch) {
             const float score = model.similarity(a, b, query.options);
             out += query.json
                        ? jsonLine({{"a", a}, {"b", b}, {"score", score}})
                        : fmt::format(FMT_COMPILE("{}\t{}\t{:.4f}\n"), textCell(a), textCell(b), score);
           }
           return out;
         });
}

void addSimilarity(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("similarity", "Score how alike two phrases are, from -1 to 1");
  command.footer(
      "Examples:\n  kenning similarity \"win battle\" \"fight war\"\n  kenning similarity --pairs pairs.csv "
      "> scores.tsv");
  const auto texts = std::make_shared<std::vector<std::string>>();
  const auto pairs = std::make_shared<std::optional<Path>>();
  CLI::Option* phrases = command.add_option("phrases", *texts, "The two phrases")->expected(2);
  command.add_option("--pairs", *pairs, "A table with two columns of text, or - for standard input")
      ->excludes(phrases);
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

/// Values within 1 of zero, to four decimals. Formatting each afresh would take longer than embedding does.
void appendUnitValues(std::span<const float> values, char separator, std::string& out) {
  constexpr size_t kSteps = 10'000;
  constexpr size_t kWidth = 8;  // "0.1234", the separator, and room for a sign.
  static const std::string texts = [] {
    std::string all;
    for (size_t step = 0; step <= kSteps; ++step)
      all += fmt::format(FMT_COMPILE("{}.{:04}  "), step / kSteps, step % kSteps);
    return all;
  }();
  const size_t start = out.size();
  out.resize(start + kWidth * values.size() + 1);
  char* at = &out[start];
  for (const float value : values) {
    *at = '-';
    at += value < 0 ? 1 : 0;
    std::memcpy(at,
                &texts[kWidth * std::min(kSteps, static_cast<size_t>(std::lrint(std::abs(value) * kSteps)))],
                kWidth);
    at[6] = separator;
    at += 7;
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
  command.footer(
      "Examples:\n  kenning embed \"neural network\"\n  kenning embed --input titles.txt --binary > "
      "titles.f32");
  const auto inputs = std::make_shared<Inputs>();
  CLI::Option* texts = command.add_option(
      "text", inputs->texts, "The texts (default: each line of standard input that is not blank)");
  command.add_option("-i,--input", inputs->file, "A list with a text on each line, or a table")
      ->excludes(texts);
  command.add_option("--field", inputs->field, "The table's column that holds the text");
  const auto query = std::make_shared<QueryOptions>(command);
  command.add_flag("--binary", inputs->binary, "Write only the values, as little-endian 32-bit floats")
      ->excludes("--json");
  runOnThreads(command, [=] {
    const Model model = query->load();
    const auto format = [&](const std::vector<std::string>& batch) {
      std::vector<float> values(batch.size() * model.dimensions());
      model.embedAll(std::vector<std::string_view>(batch.begin(), batch.end()), values, query->options);
      std::string out(inputs->binary ? asBytes(std::span<const float>(values)) : "");
      for (size_t i = 0; i < batch.size() && !inputs->binary; ++i) {
        out += query->json ? "{\"text\":" + std::string(trim(jsonLine(batch[i]))) + ",\"vector\":["
                           : textCell(batch[i]) + "\t";
        appendUnitValues(std::span(values).subspan(i * model.dimensions(), model.dimensions()),
                         query->json ? ',' : '\t', out);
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
  command.footer(
      "Examples:\n  kenning rank \"cheap flight\" \"low airfare\" \"red wine\"\n  kenning rank refund "
      "--input tickets.csv --field subject --limit 5");
  const auto inputs = std::make_shared<Inputs>();
  command.add_option("phrase", inputs->text, "The query")->required();
  CLI::Option* candidates = command.add_option("candidates", inputs->candidates,
                                               "The candidates (default: each line of standard input)");
  command.add_option("-i,--input", inputs->file, "A list with a candidate on each line, or a table")
      ->excludes(candidates);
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
    std::vector<std::vector<Match>> parts((views.size() + kRankedAtOnce - 1) / kRankedAtOnce);
    forEachRun(views.size(), kRankedAtOnce, [&](size_t begin, size_t end) {
      parts[begin / kRankedAtOnce] = model.rank(inputs->text, std::span(views).subspan(begin, end - begin),
                                                inputs->limit, query->options);
      for (Match& match : parts[begin / kRankedAtOnce]) match.index += static_cast<uint32_t>(begin);
    });
    std::vector<Match> matches;
    for (std::vector<Match>& part : parts) std::ranges::move(part, std::back_inserter(matches));
    std::ranges::stable_sort(matches, std::greater(), &Match::score);
    matches.resize(std::min(matches.size(), inputs->limit));
    printScored(matches, query->json);
  });
}

}  // namespace

void addListCommands(CLI::App& app) {
  for (const auto add : {addSimilarity, addRank, addEmbed}) add(app);
}

}  // namespace kenning
