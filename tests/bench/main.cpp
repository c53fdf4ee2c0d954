// The native half of the benchmarks, and the reproductions of both papers. `./dev bench` runs it.
#include <fmt/format.h>

#include "bench.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "stages/choose_phrases.h"
#include "stages/skip_gram_stage.h"

namespace kenning {
namespace {

template <class Visit>
void forEachLine(const Path& path, const Visit& visit) {
  Input input(path);
  while (const auto line = input.line()) visit(splitWords(*line));
}

/// Trains on tokens between spaces, as gensim's `corpus_file` does, and writes word2vec's binary format.
void timeSkipGram(const Path& tokens, const Path& output, uint32_t epochs) {
  StringMap<uint64_t> allCounts;
  forEachLine(tokens, [&](const auto& words) {
    for (const std::string_view word : words) ++allCounts[std::string(word)];
  });
  StringSet vocabulary;
  std::vector<uint64_t> counts;
  for (const std::string& word : commonest<uint64_t>(allCounts, SIZE_MAX, 5)) {
    vocabulary.insert(word);
    counts.push_back(allCounts[word]);
  }
  // gensim looks its words up in every epoch, so the time includes doing that here.
  const Stopwatch stopwatch;
  const Path blocks = output.string() + ".blocks";
  BlockWriter writer(blocks, false);
  std::vector<EncodedToken> block;
  forEachLine(tokens, [&](const auto& words) {
    for (bool first = true; const std::string_view word : words) {
      const auto found = vocabulary.find(word);
      block.push_back(
          {.word = found == vocabulary.end() ? kNone : static_cast<uint32_t>(found - vocabulary.begin()),
           .startsParagraph = std::exchange(first, false)});
    }
    if (block.size() > 25'000) writer.add(encodedBlock(std::exchange(block, {})));
  });
  writer.add(encodedBlock(block));
  writer.flush();
  const Matrix vectors = trainSkipGram(BlockFile(blocks), counts, 0, {{}, epochs, 1, {}});
  fmt::print("{}\n", stopwatch.seconds());
  std::string file = fmt::format("{} {}\n", vectors.cols(), vectors.rows());
  for (Index i = 0; const std::string& word : vocabulary) {
    file += fmt::format("{} {}\n", word,
                        asBytes(std::span(vectors.col(i++).data(), static_cast<size_t>(vectors.rows()))));
  }
  writeFile(output, file);
  std::filesystem::remove(blocks);
}

/// Also writes the matrix and each row's nearest, for SciPy to repeat and check.
void timeNeighbors(BuildInputs inputs, const Path& output) {
  Stages stages(std::move(inputs));
  const CountRecipe& settings = stages.inputs().recipe.apt;
  const NumberedRows rows(weighCounts(stages.counts(CountKind::Typed, settings), stages.lexis().words.size(),
                                      settings, false, stages.memoryForTables()));
  const Stopwatch stopwatch;
  const NeighborLists nearest = sparseNeighbors(rows, [](uint32_t) { return 100; });
  fmt::print("{}\n", stopwatch.seconds());
  std::vector<float> best;
  for (const auto& list : nearest) best.push_back(list.empty() ? 0 : list[0].score);
  writeFile(output.string() + ".entries", asBytes(std::span(rows.entries)));
  writeFile(output.string() + ".offsets", asBytes(std::span(rows.offsets)));
  writeFile(output.string() + ".best", asBytes(std::span<const float>(best)));
}

void addTimings(CLI::App& app) {
  const auto files = std::make_shared<std::array<Path, 2>>();
  const auto epochs = std::make_shared<uint32_t>(1);
  CLI::App& skipGram = *app.add_subcommand("skip-gram", "Print the seconds that training takes");
  skipGram.add_option("tokens", (*files)[0])->required();
  skipGram.add_option("output", (*files)[1])->required();
  skipGram.add_option("--epochs", *epochs);
  runOnThreads(skipGram, [=] { timeSkipGram((*files)[0], (*files)[1], *epochs); });

  CLI::App& neighbors =
      *app.add_subcommand("neighbors", "Print the seconds that all-pairs sparse neighbours take");
  const auto options = std::make_shared<BuildOptions>(neighbors);
  neighbors.add_option("-o", (*files)[1])->required();
  runOnThreads(neighbors,
               [=] { timeNeighbors(options->inputsFor((*files)[1], Product::Other), (*files)[1]); });
}

}  // namespace
}  // namespace kenning

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in the options could throw
int main(int argc, char** argv) {
  CLI::App app;
  app.require_subcommand(1);
  kenning::addTimings(app);
  kenning::addKober(app);
  kenning::addZhao(app);
  return kenning::runProgram(app, argc, argv);
}
