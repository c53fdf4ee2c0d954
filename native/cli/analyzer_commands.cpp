#include <fmt/format.h>

#include "analyzer/score_analyzer.h"
#include "analyzer/train_analyzer.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "corpus/corpus.h"
#include "io/model_file.h"
#include "io/parallel.h"
#include "kenning/error.h"

namespace kenning {
namespace {

void printScores(const AnalyzerScores& scores) {
  fmt::print("UPOS {:.2f}  lemmas {:.2f}  UAS {:.2f}  LAS {:.2f}  ({} words)\n", scores.tags.percent(),
             scores.lemmas.percent(), scores.heads.percent(), scores.labelledHeads.percent(),
             scores.tags.total);
  fmt::print("tokens: precision {:.2f}  recall {:.2f}\n", scores.tokenPrecision.percent(),
             scores.tokenRecall.percent());
  fmt::print("speed: {:.0f} tokens/s from raw text on one thread\ntwo-word phrases shown alone:\n",
             scores.tokensPerSecond);
  Accuracy all;
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    const Accuracy& accuracy = scores.phrases[type];
    if (accuracy.total > 0)
      fmt::print("  {:<16}{:6.2f}  of {}\n", kPhraseShapes[type].name, accuracy.percent(), accuracy.total);
    all = {all.right + accuracy.right, all.total + accuracy.total};
  }
  fmt::print("  {:<16}{:6.2f}  of {}\n", "all", all.percent(), all.total);
}

void addTrainAnalyzer(CLI::App& app) {
  struct Options : AnalyzerTraining {
    Path output;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("train-analyzer", "Train a tokeniser, tagger, lemmatiser and parser");
  command.footer(
      "Example:\n  kenning train-analyzer en_ewt-ud-train.conllu --text wikipedia/ -o en.analyzer");
  command.add_option("treebank", options->treebank, "A CoNLL-U treebank")->required();
  command.add_option("-o,--output", options->output, "The analyzer file to write")->required();
  command.add_option("--text", options->texts, "Raw text in the same language, which adds accuracy");
  command.add_option("--wordnet", options->wordNet, "WordNet's database folder, for irregular English forms");
  command.add_option("--epochs", options->epochs, "Passes over the treebank")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  command.add_option("--hidden", options->hidden, "Width of the network; speed falls with its square")
      ->check(CLI::IsMember({16, 32, 48, 64, 96, 128, 192, 256}))
      ->capture_default_str();
  command.add_option("--forms", options->forms, "Word forms to keep statistics for")
      ->check(CLI::Range(1, 1000000))
      ->capture_default_str();
  command.add_option("--seed", options->seed, "Random seed")->capture_default_str();
  runOnThreads(command, [options] {
    refuseToReplace(options->output, {options->treebank});
    refuseToReplace(options->output, options->texts);
    requireWritable(options->output);
    const std::string bytes = trainAnalyzer(*options);
    writeFile(options->output, bytes);
    fmt::print(stderr, "wrote {} ({} kB)\n", options->output.string(), bytes.size() / 1000);
  });
}

struct AnalyzeOptions {
  std::vector<std::string> texts;
  std::vector<Path> files;
  std::string field;
  std::optional<Path> model;
  std::optional<Path> treebank;
  bool ignoreCase = false;
  bool json = false;
};

std::vector<std::string> analyzeProse(const Prose& prose, const Analyzer& analyzer, bool ignoreCase) {
  Analyzer::Workspace workspace;
  Tokens tokens;
  std::vector<std::string> sentences;
  for (const Paragraph& paragraph : prose) {
    for (const std::string_view piece : piecesOf(paragraph.text)) {
      analyzer.tokenize(piece, workspace, tokens);
      if (ignoreCase) ignoreCapitals(tokens);
      analyzer.parse(tokens, workspace);
      writeConllu(piece, tokens, analyzer, sentences);
    }
  }
  return sentences;
}

/// Runs `work` on the texts and then on the files' prose, in parallel, and gives the results to `print` in
/// order.
template <class Work, class Print>
void forEachInput(const AnalyzeOptions& options, const Work& work, const Print& print) {
  for (const std::string& text : options.texts) {
    if (!isUtf8(text)) throw Error(errors::kBadInput, "the text is not UTF-8");
    print(work({{text, {}}}));
  }
  Corpus corpus(options.texts.empty() && options.files.empty() ? std::vector<Path>{"-"} : options.files,
                options.field);
  const auto proseOf = [&corpus](const CorpusBatch& batch) {
    Prose prose = corpus.clean(batch);
    for (const ConlluSentence& sentence : batch.parsed) prose.push_back({textOf(sentence), {}});
    return prose;
  };
  runPipeline([&] { return corpus.next(); }, [&](const CorpusBatch& batch) { return work(proseOf(batch)); },
              print);
  reportSkipped(corpus.skipped());
}

void analyzeAsQueries(const AnalyzeOptions& options) {
  const Model model = loadModel(modelPath(options.model.value_or("en")));
  const auto toLines = [&model](const Prose& prose) {
    std::string lines;
    for (const Paragraph& paragraph : prose)
      lines += jsonLine({{"tokens", toJson(model.analyze(paragraph.text))}});
    return lines;
  };
  forEachInput(options, toLines, [](const std::string& lines) { fmt::print("{}", lines); });
}

void analyze(const AnalyzeOptions& options) {
  const OwnedContainer file =
      OwnedContainer::load(modelPath(options.model.value_or(bundledFile("en.analyzer"))));
  const Analyzer analyzer(*file);
  if (options.treebank) {
    printScores(scoreAnalyzer(analyzer, readTreebank(*options.treebank)));
    return;
  }
  size_t sentenceId = 0;
  forEachInput(
      options, [&](const Prose& prose) { return analyzeProse(prose, analyzer, options.ignoreCase); },
      [&sentenceId](const std::vector<std::string>& sentences) {
        for (const std::string& sentence : sentences)
          fmt::print("# sent_id = {}\n{}\n", ++sentenceId, sentence);
      });
}

void addAnalyze(CLI::App& app) {
  const auto options = std::make_shared<AnalyzeOptions>();
  CLI::App& command = *app.add_subcommand("analyze", "Tag, lemmatise and parse text, as CoNLL-U");
  command.footer(
      "Examples:\n  kenning analyze \"She bought white shoes.\"\n  kenning analyze --input articles/ > "
      "parsed.conllu");
  command.add_option("text", options->texts, "Texts to analyse (default: standard input)");
  command.add_option("-i,--input", options->files,
                     "Files or folders to analyse, in any format that `build` reads");
  command.add_option("--field", options->field, "The JSON field or table column that holds the text");
  command.add_option("-m,--model", options->model,
                     "An analyzer or a model (default: the bundled English analyzer)");
  command.add_flag("--ignore-case", options->ignoreCase, "Take no hints from capitals, as queries do");
  command.add_option("--score", options->treebank,
                     "Print accuracy and speed on this CoNLL-U treebank instead");
  command
      .add_flag("--json", options->json,
                "Print how a model reads each paragraph as a query, with corrections")
      ->excludes("--score");
  runOnThreads(command, [options] { options->json ? analyzeAsQueries(*options) : analyze(*options); });
}

void addExtract(CLI::App& app) {
  const auto options = std::make_shared<AnalyzeOptions>();
  CLI::App& command =
      *app.add_subcommand("extract", "Print the clean text that `build` would read, a paragraph a line");
  command.footer("Example:\n  kenning extract enwiki-latest-pages-articles.xml.bz2 | less");
  command.add_option("corpus", options->files, "Files, folders or - for standard input")->required();
  command.add_option("--field", options->field, "The JSON field or table column that holds the text");
  runOnThreads(command, [options] {
    forEachInput(
        *options, [](Prose prose) { return prose; },
        [](const Prose& prose) {
          for (const Paragraph& paragraph : prose) fmt::print("{}\n", paragraph.text);
        });
  });
}

}  // namespace

void addAnalyzerCommands(CLI::App& app) {
  addAnalyze(app);
  addExtract(app);
  addTrainAnalyzer(app);
}

}  // namespace kenning
