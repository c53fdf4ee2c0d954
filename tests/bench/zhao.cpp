// Tables 1 and 2 and Figures 2 and 3 of Zhao, Liu and Sun 2015, as Markdown, and the two trainers side by
// side.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench.h"
#include "eval/evaluate.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "stages/choose_phrases.h"

namespace kenning {
namespace {

constexpr size_t kTypes = 3;
constexpr std::array<uint32_t, 5> kRanks = {1, 5, 10, 30, 50};

/// One corpus strategy's vectors, and the columns of each text of the benchmark.
struct Run {
  Run(BuildInputs inputs, PhraseSource source, const Benchmark& benchmark) {
    inputs.recipe.phrases.source = source;
    Stages stages(std::move(inputs));
    lexis = stages.lexis();
    space = stages.space();
    const OwnedVocabulary vocabulary(lexis, stages.analyzer().lemmatizer());
    const Speller speller(*vocabulary, stages.analyzer().lexicon(), {});
    const Reader reader(stages.analyzer(), *vocabulary, speller);
    Reading reading;
    for (const auto& [text, type] : benchmark.texts) {
      reader.readTree(text, type, reading);
      if (!type || reading.words.size() != 2 || std::ranges::count(reading.words, kNone) > 0)
        throw Error(errors::kBadInput, "the corpus lacks a word of: " + text);
      const size_t head = shapeOf(*type).headFirst ? 0 : 1;
      const Phrase phrase{*type, reading.words[1 - head], reading.words[head]};
      const auto listed = std::ranges::find(lexis.phrases, phrase.key(),
                                            [](const ListedPhrase& other) { return other.phrase.key(); });
      items.push_back({phrase.dependent, phrase.head,
                       listed == lexis.phrases.end()
                           ? kNone
                           : static_cast<uint32_t>(space.words + (listed - lexis.phrases.begin()))});
    }
    countContexts(stages.encoded());
  }

  /// Mitchell and Lapata's count space: 2,000 common words within five, weighted p(c|w) / p(c). Its columns
  /// are each text's dependent, head and phrase.
  void countContexts(const BlockFile& encoded) {
    constexpr Index kContexts = 2000;
    constexpr size_t kWindow = 5;
    ankerl::unordered_dense::set<uint32_t> wanted{kNone};
    for (const Triple& item : items) {
      const auto columnOf = [&](uint32_t id) {
        const auto place = wanted.insert(id).first;
        return static_cast<uint32_t>(place - wanted.begin());
      };
      countItems.push_back({columnOf(item.dependent), columnOf(item.head),
                            item.phrase == kNone ? kNone : columnOf(item.phrase)});
    }
    counts.setZero(kContexts, std::ssize(wanted));
    for (size_t block = 0; block < encoded.size(); ++block) {
      const OwnedContainer file = encoded.read(block);
      const auto tokens = encodedTokens(file);
      for (size_t i = 0; i < tokens.size(); ++i) {
        for (const uint32_t id :
             {tokens[i].word,
              tokens[i].phrase == kNone ? kNone : static_cast<uint32_t>(space.words) + tokens[i].phrase}) {
          const auto column = id == kNone ? wanted.end() : wanted.find(id);
          for (size_t j = i - std::min(i, kWindow);
               column != wanted.end() && j < std::min(tokens.size(), i + kWindow + 1); ++j) {
            const bool own = j == i || (id != tokens[i].word && j == i + tokens[i].toHead);
            const uint32_t context = tokens[j].word;
            if (!own && context < kContexts && (lexis.words[context].flags & Vocabulary::kFunctionWord) == 0)
              ++counts(context, column - wanted.begin());
          }
        }
      }
    }
    for (Index context = 0; context < kContexts; ++context)
      counts.row(context) /= static_cast<float>(lexis.words[static_cast<size_t>(context)].count + 1);
    normalizeColumns(counts);
  }

  Lexis lexis;
  Space space;
  Matrix counts;
  std::vector<Triple> items, countItems;
};

Matrix pointwise(const Matrix& vectors, std::span<const Triple> items, bool multiply) {
  const Matrix x = gather(vectors, items, &Triple::dependent);
  const Matrix y = gather(vectors, items, &Triple::head);
  return multiply ? Matrix(x.cwiseProduct(y)) : Matrix(x + y);
}

Matrix observedOr(Matrix fallback, const Matrix& vectors, std::span<const Triple> items) {
  for (Index i = 0; i < fallback.cols(); ++i) {
    if (const uint32_t phrase = items[static_cast<size_t>(i)].phrase; phrase != kNone)
      fallback.col(i) = vectors.col(phrase);
  }
  return fallback;
}

/// Scores the pairs whose texts both have vectors, and says how many those are if some do not.
void printRow(std::string_view name, Matrix composed, const Benchmark& benchmark,
              std::string_view note = "") {
  normalizeColumns(composed);
  fmt::print("| {} |", name);
  double mean = 0;
  bool whole = true;
  for (size_t type = 0; type < kTypes; ++type) {
    Benchmark part = benchmark;
    std::erase_if(part.pairs, [&](const auto& pair) {
      return benchmark.texts[pair.a].type != static_cast<PhraseType>(type);
    });
    const size_t left = std::erase_if(part.pairs, [&](const auto& pair) {
      return composed.col(pair.a).isZero(0) || composed.col(pair.b).isZero(0);
    });
    const double value =
        part.pairs.size() < 5 ? 0 : valueOf(evaluate(part, similarityOf(composed), 0), "all", "spearman");
    fmt::print(" {}{} |", part.pairs.size() < 5 ? "-" : fmt::format("{:.2f}", value),
               left > 0 ? fmt::format(" ({} pairs)", part.pairs.size()) : "");
    mean += value / kTypes;
    whole = whole && left == 0;
  }
  fmt::print(" {} |{}\n", whole ? fmt::format("{:.3f}", mean) : "", note);
  std::fflush(stdout);
}

/// Trains the three tensors, and prints their scores, their training time and their fit on unseen phrases.
void printTensorRow(std::string_view name, const Run& run, const Recipe& recipe, const Benchmark& benchmark) {
  Matrix composed(run.space.vectors.rows(), std::ssize(run.items));
  std::array<TensorFit, kTypes> fits;
  std::array<double, kTypes> seconds{};
  forEachRun(kTypes, 1, [&](size_t type, size_t) {
    const PhraseSplit split(run.lexis, static_cast<PhraseType>(type), recipe.tensors);
    Random random(recipe.seed, type);
    const Stopwatch stopwatch;
    const auto train = recipe.tensors.asPublished ? trainTensorAsPublished : trainTensor;
    const TensorWeights weights =
        train({run.space.vectors, split.training, split.stopping}, recipe.tensors, random);
    seconds[type] = stopwatch.seconds();
    fits[type] = measureFit(composeAll(weights, run.space.vectors, split.unseen), run.space.vectors,
                            split.unseen, run.space.phraseVectors());
    const Matrix all = composeAll(weights, run.space.vectors, run.items);
    for (Index i = 0; i < all.cols(); ++i) {
      if (benchmark.texts[static_cast<size_t>(i)].type == static_cast<PhraseType>(type))
        composed.col(i) = all.col(i);
    }
  });
  const auto mean = [&](float TensorFit::* field) {
    return (fits[0].*field + fits[1].*field + fits[2].*field) / kTypes;
  };
  printRow(name, composed, benchmark,
           fmt::format(" {:.1f} | {:.3f} | {:.3f} |", seconds[0] + seconds[1] + seconds[2],
                       mean(&TensorFit::squaredError), mean(&TensorFit::reciprocalRank)));
}

void printTable1(const Run& run) {
  const auto listed = std::ranges::find_if(run.lexis.phrases, [](const ListedPhrase& phrase) {
    return phrase.text.starts_with("neural network");
  });
  if (listed == run.lexis.phrases.end()) return;
  const Matrix& vectors = run.space.vectors;
  const Vector x = vectors.col(listed->phrase.dependent);
  const Vector y = vectors.col(listed->phrase.head);
  const std::array<std::pair<const char*, Vector>, 4> queries = {
      {{"neural", x},
       {"network", y},
       {"their sum", x + y},
       {"neural network", vectors.col(run.space.words + (listed - run.lexis.phrases.begin()))}}};
  fmt::print("\nTable 1\n\n| Vector | Nearest words |\n|---|---|\n");
  for (const auto& [name, query] : queries) {
    const Vector scores = run.space.wordVectors().transpose() * query;
    std::vector<std::string_view> words;
    for (const auto& [word, score] : bestOf({scores.data(), static_cast<size_t>(scores.size())}, 6, 0))
      words.push_back(run.lexis.words[word].text);
    fmt::print("| {} | {} |\n", name, fmt::join(words, ", "));
  }
}

void printTensorTables(const Run& run, const Recipe& published, const Benchmark& benchmark) {
  fmt::print(
      "\nFigure 3, and the trainers\n\n| Tensor | AN | NN | VO | Mean | Seconds | Squared error | Mean "
      "1/rank |\n|---|---|---|---|---|---|---|---|\n");
  printTensorRow("as published", run, published, benchmark);
  Recipe recipe = published;
  recipe.tensors.identityTerm = false;
  for (const uint32_t rank : kRanks) {
    recipe.tensors.rank = rank;
    printTensorRow(fmt::format("without x.y, k = {}", rank), run, recipe, benchmark);
  }
  // Each row changes the one before.
  recipe = published;
  for (const auto& [name, change] : std::initializer_list<std::pair<const char*, const char*>>{
           {"fast trainer, one pass",
            "as_published = false\nloss = 'squared'\nrate = 0.0002\nepochs = 1\npenalty = 0\nvector_length = "
            "1"},
           {"shared factors",
            "form = 'shared'\nrank = 32\nepochs = 30\nrate = 0.001\npenalty = 1\nmax_phrases = 60000"},
           {"contrastive loss", "loss = 'contrastive'"},
           {"weighted by frequency", "frequency_power = 0.5"}}) {
    recipe.apply(std::string("[tensors]\n") + change, name);
    printTensorRow(name, run, recipe, benchmark);
  }
}

void reproduce(const BuildInputs& inputs, const Benchmark& benchmark) {
  const Run full(inputs, PhraseSource::AnchorsInFullText, benchmark);
  printTable1(full);
  printTensorTables(full, inputs.recipe, benchmark);
  const Run anchors(inputs, PhraseSource::AnchorsOnly, benchmark);
  fmt::print(
      "\nTable 2 and Figure 2\n\n| Vectors, composition | AN | NN | VO | Mean |\n|---|---|---|---|---|\n");
  for (const bool counted : {true, false}) {
    const auto print = [&](std::string_view name, const Run& run, const auto& compose) {
      printRow(fmt::format("{}, {}", counted ? "counts" : "skip-gram", name),
               compose(counted ? run.counts : run.space.vectors, counted ? run.countItems : run.items),
               benchmark);
    };
    for (const bool multiply : {false, true}) {
      print(multiply ? "MUL" : "ADD", anchors,
            [&](const Matrix& vectors, const auto& items) { return pointwise(vectors, items, multiply); });
    }
    for (const auto& [name, run] : {std::pair{"AT", &anchors}, {"FT", &full}}) {
      print(name, *run, [](const Matrix& vectors, const auto& items) {
        return observedOr(Matrix::Zero(vectors.rows(), std::ssize(items)), vectors, items);
      });
      for (const bool multiply : {false, true}) {
        if (counted) continue;
        print(fmt::format("{} + {}", name, multiply ? "MUL" : "ADD"), *run,
              [&](const Matrix& vectors, const auto& items) {
                return observedOr(pointwise(vectors, items, multiply), vectors, items);
              });
      }
    }
  }
  printRow("skip-gram, ADD on the FT vectors that TIM uses", pointwise(full.space.vectors, full.items, false),
           benchmark);
}

}  // namespace

void addZhao(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("zhao", "Reproduce the tables and figures of Zhao, Liu and Sun 2015");
  const auto options = std::make_shared<BuildOptions>(command);
  const auto sets = std::make_shared<Path>();
  command.add_option("--sets", *sets, "The folder of evaluation sets")->required();
  runOnThreads(command, [=] {
    reproduce(options->inputsFor("zhao", Product::Other), readBenchmark(*sets / "ml2010.txt"));
  });
}

}  // namespace kenning
