#include <fmt/format.h>

#include "cli/build_options.h"
#include "cli/commands.h"
#include "stages/export.h"
#include "stages/pack.h"
#include "stages/report.h"

namespace kenning {
namespace {

std::string listOfTexts(const Lexis& lexis) {
  std::string list;
  for (const Word& word : lexis.words) list.append(word.text).push_back('\n');
  for (const ListedPhrase& listed : lexis.phrases) list.append(listed.text).push_back('\n');
  return list;
}

void addBuild(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "build", "Train a model from text, distil an embedding model, or import word vectors");
  command.footer(
      "Examples:\n  kenning build tickets/ --base en -o tickets.kenning\n"
      "  kenning build --base en --examples labelled.csv -o router.kenning\n"
      "  kenning build enwiki-latest-pages-articles.xml.bz2 -o wiki.kenning\n"
      "  kenning build texts.txt --teacher vectors.npy -o distilled.kenning\n"
      "  kenning build --vectors glove.6B.100d.txt -o glove.kenning\n\n"
      "After an interruption, run the same command again and it resumes.");
  const auto options = std::make_shared<BuildOptions>(command);
  const auto output = std::make_shared<Path>();
  command.add_option("-o,--output", *output, "The model to write")->required();
  const CLI::Option* listOnly = command.add_flag(
      "--list-words", "Write the words and phrases instead, to get outside vectors for them");
  runOnThreads(command, [=] {
    BuildInputs inputs = options->inputsFor(*output, listOnly->count() > 0 ? Product::Other : Product::Model);
    requireWritable(*output);
    Stages stages(std::move(inputs));
    if (listOnly->count() > 0) {
      writeFile(*output, listOfTexts(stages.lexis()));
    } else {
      const BuiltModel built = buildModel(stages);
      const std::string report = buildReport(stages, built);
      writeFile(*output, built.bytes);
      fmt::print("{}Wrote {}\n", report, output->string());
    }
    stages.work().finish();
  });
}

void addPack(CLI::App& app) {
  struct Options {
    Path model, output;
    std::string size;
    std::optional<Path> keep;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("pack", "Cut a model to a size, and say what was lost");
  command.footer("Example:\n  kenning pack en -o small.kenning --size 2MB --keep my-words.txt");
  command.add_option("model", options->model, "A model file, or en")->required();
  command.add_option("-o,--output", options->output, "The model to write")->required();
  command.add_option("--size", options->size, "The most bytes, such as 2MB")
      ->required()
      ->check(checkByteSize);
  command.add_option("--keep", options->keep, "Words, or lines of text, that must stay in the vocabulary");
  runOnThreads(command, [options] {
    refuseToReplace(options->output, {modelPath(options->model), options->keep.value_or("")});
    const auto original = loadEngine(modelPath(options->model));
    PackSettings settings;
    settings.size = parseByteSize(options->size);
    if (options->keep) settings.keep = readLines(*options->keep);
    const auto pack = [&] {
      Draft draft = Draft::fromModel(*original);
      const Layout layout = cutToSize(draft, original->file, settings);
      return writeModel(draft, layout, original->file);
    };
    const Engine packed(original->bytes.size() <= settings.size ? original->bytes : pack());
    writeFile(options->output, packed.bytes);
    fmt::print("{}{}", lossReport(*original, packed), sizeReport(packed));
    const auto unknown = std::ranges::count_if(settings.keep, [&](const std::string& text) {
      Scratch scratch;
      packed.readTerms(text, {}, scratch);
      return hasUnknownWord(scratch.terms);
    });
    if (unknown > 0)
      fmt::print("{} lines of --keep have a word that the original model lacks too\n", unknown);
  });
}

void addExport(CLI::App& app) {
  struct Options {
    Path model = "en";
    Path output;
    std::string format = "word2vec";
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("export", "Write a model's vectors for other tools");
  command.footer(
      "Examples:\n  kenning export -o vectors.txt\n"
      "  kenning export --format projector -o vectors.tsv    (also writes vectors.labels.tsv)\n"
      "  kenning export -m en-full --format apt -o apt.tsv");
  command.add_option("-m,--model", options->model, "A model file, en, en-mini or en-full")
      ->capture_default_str();
  command.add_option("-o,--output", options->output, "The file to write")->required();
  command.add_option("--format", options->format)
      ->check(CLI::IsMember(std::vector<std::string>(kExportFormats.begin(), kExportFormats.end())))
      ->capture_default_str();
  command.callback([options] {
    refuseToReplace(options->output, {modelPath(options->model)});
    exportVectors(*loadEngine(modelPath(options->model)), options->format, options->output);
  });
}

}  // namespace

void addBuildCommands(CLI::App& app) {
  addBuild(app);
  addPack(app);
  addExport(app);
}

}  // namespace kenning
