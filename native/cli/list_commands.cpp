// The queries that take lists and tables, and work through them on all threads.
#include <fmt/compile.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/query_options.h"
#include "cli/text_list.h"
#include "eval/pair_table.h"
#include "io/parallel.h"

namespace kenning {
namespace {

// Small enough that the allocator reuses a batch's memory, and does not ask the system for new pages each
// time.
constexpr size_t kBatchTexts = 64;
constexpr size_t kBatchBytes = size_t{1} << 20U;

/// `rank` embeds its query again for each batch.
constexpr size_t kRankedAtOnce = 1024;

size_t bytesOf(const std::string& text) { return text.size(); }
size_t bytesOf(const PairTable::Entry& pair) { return pair.a.size() + pair.b.size(); }

/// Runs `work` on batches of the source's items on all threads, and `consume` on the results in order.
template <class Source, class Work, class Consume>
void stream(Source& source, size_t batchSize, const Work& work, const Consume& consume) {
  using Batch = std::vector<typename decltype(source.next())::value_type>;
  const auto nextBatch = [&]() -> std::optional<Batch> {
    Batch batch;
    for (size_t bytes = 0; batch.size() < batchSize && bytes < kBatchBytes; bytes += bytesOf(batch.back())) {
      auto item = source.next();
      if (!item) break;
      batch.push_back(std::move(*item));
    }
    return batch.empty() ? std::nullopt : std::optional(std::move(batch));
  };
  runPipeline(nextBatch, work, consume);
}

void scorePairs(const Path& path, const Model& model, const QueryOptions& query) {
  Input input(path);
  TableReader table(input);
  auto first = table.firstBelowTitles();
  if (!first) input.fail("found no pairs");
  PairTable pairs(input, table, std::move(*first), false);
  const auto format = [&](const std::vector<PairTable::Entry>& batch) {
    std::string out;
    for (const auto& [a, b, rating] : batch) {
      const float score = model.similarity(a, b, query.options);
      out += query.json ? jsonLine({{"a", a}, {"b", b}, {"score", score}})
                        : fmt::format(FMT_COMPILE("{}\t{}\t{:.4f}\n"), textCell(a), textCell(b), score);
    }
    return out;
  };
  stream(pairs, kBatchTexts, format, print);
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

void addEmbed(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("embed", "Print a unit vector for each text");
  command.footer(
      "Examples:\n  kenning embed \"neural network\"\n  kenning embed --input titles.txt --binary > "
      "titles.f32");
  const auto texts = std::make_shared<TextList>(command, "text");
  const auto query = std::make_shared<QueryOptions>(command);
  const auto binary = std::make_shared<bool>();
  command.add_flag("--binary", *binary, "Write only the values, as little-endian 32-bit floats")
      ->excludes("--json");
  runOnThreads(command, [=] {
    const Model model = query->load();
    const auto format = [&](const std::vector<std::string>& batch) {
      std::vector<float> values(batch.size() * model.dimensions());
      model.embedAll(std::vector<std::string_view>(batch.begin(), batch.end()), values, query->options);
      return *binary ? std::string(asBytes(std::span<const float>(values)))
                     : vectorLines(batch, values, query->json);
    };
    stream(*texts, kBatchTexts, format, print);
  });
}

/// Memory grows with `limit`, and not with the number of candidates.
std::vector<Match> rankAll(const Model& model, std::string_view phrase, TextList& candidates, size_t limit,
                           const Options& options) {
  std::vector<Match> best;
  const auto keepBest = [&] {
    std::ranges::stable_sort(best, std::greater(), &Match::score);
    best.resize(std::min(best.size(), limit));
  };
  const auto rankBatch = [&](const std::vector<std::string>& batch) {
    return std::pair(
        model.rank(phrase, std::vector<std::string_view>(batch.begin(), batch.end()), limit, options),
        static_cast<uint32_t>(batch.size()));
  };
  uint32_t done = 0;
  stream(candidates, kRankedAtOnce, rankBatch, [&](auto& ranked) {
    auto& [matches, count] = ranked;
    for (Match& match : matches) best.emplace_back(std::move(match)).index += done;
    done += count;
    if (best.size() / 2 >= limit) keepBest();
  });
  keepBest();
  return best;
}

void addRank(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("rank", "Sort candidates by how alike they are to a phrase");
  command.footer(
      "Examples:\n  kenning rank \"cheap flight\" \"low airfare\" \"red wine\"\n  kenning rank refund "
      "--input tickets.csv --field subject --limit 5");
  const auto phrase = std::make_shared<std::string>();
  command.add_option("phrase", *phrase, "The query")->required();
  const auto candidates = std::make_shared<TextList>(command, "candidates");
  const auto limit = std::make_shared<size_t>(kNoLimit);
  command.add_option("-n,--limit", *limit, "The most results")->check(CLI::NonNegativeNumber);
  const auto query = std::make_shared<QueryOptions>(command);
  runOnThreads(command, [=] {
    printScored(rankAll(query->load(), *phrase, *candidates, *limit, query->options), query->json);
  });
}

}  // namespace

void addListCommands(CLI::App& app) {
  for (const auto add : {addSimilarity, addRank, addEmbed}) add(app);
}

}  // namespace kenning
