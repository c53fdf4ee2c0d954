#include "cli/build_options.h"

#include "cli/commands.h"

namespace kenning {
namespace {

constexpr uint64_t kMaxRecipeBytes = 1'000'000;

/// `--set name=tickets` needs no quotes round a word.
std::string asToml(const std::string& setting) {
  const size_t equals = setting.find('=');
  const std::string value(trim(std::string_view(setting).substr(equals + 1)));
  const bool literal =
      value == "true" || value == "false" || parseNumber<double>(value) || value.find_first_of("[\"'") == 0;
  return literal || equals == std::string::npos ? setting : setting.substr(0, equals) + "='" + value + "'";
}

}  // namespace

std::string checkByteSize(const std::string& text) {
  try {
    parseByteSize(text);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

BuildOptions::BuildOptions(CLI::App& command) {
  command.add_option("corpus", inputs_.corpus, "Files, folders or - for standard input");
  command.add_option("--field", inputs_.field,
                     "The JSON field or table column that holds the text (default: text)");
  CLI::Option* base = command.add_option("--base", inputs_.base,
                                         "Adapt this model, such as en, instead of training from nothing");
  CLI::Option* vectors = command
                             .add_option("--vectors", inputs_.vectors,
                                         "word2vec, GloVe or fastText vectors to use too; may be repeated")
                             ->allow_extra_args(false)
                             ->excludes(base);
  CLI::Option* teacher =
      command
          .add_option(
              "--teacher", inputs_.teachers,
              "An embedding model's vector for each text, as .npy, to train an encoder on; may be repeated")
          ->allow_extra_args(false)
          ->excludes(vectors);
  command.add_option("--examples", inputs_.examples,
                     "Texts with labels, pairs of texts, or lines of synonyms, to learn from");
  command
      .add_option("--keep", keep_,
                  "A word, or a file of words, to admit however rare or secret it looks; may be repeated")
      ->allow_extra_args(false);
  command
      .add_option("--words", commonWords_,
                  "With --teacher: words in everyday use, commonest first, one a line")
      ->needs(teacher);
  command.add_option("--wordnet", inputs_.wordNet,
                     "WordNet's database folder, for inference, opposites and spelling variants");
  command.add_option("--phrases", phrases_, "Phrases to learn whatever their counts, one a line");
  command
      .add_option("--analyzer", inputs_.analyzer, "From train-analyzer (default: the bundled English one)")
      ->excludes(base);
  command.add_option("--recipe", recipes_, "Settings in TOML; later ones override earlier")
      ->allow_extra_args(false);
  command.add_option("--set", settings_, "One setting, such as skip_gram.epochs=10")->allow_extra_args(false);
  command
      .add_option("--size", size_,
                  "The most bytes, sparse spaces aside (default: 5MB, or the base and what is added)")
      ->check(checkByteSize);
  command.add_option("--memory", memory_, "The most memory to use")
      ->check(checkByteSize)
      ->capture_default_str();
  command.add_option("--seed", seed_, "Random seed. It gives the same bytes only with --threads 1");
  command.add_option("--work-dir", inputs_.workFolder,
                     "Keep stage results here, to build again quickly. They hold the corpus's text");
}

BuildInputs BuildOptions::inputsFor(const Path& output, Product product) const {
  BuildInputs inputs = inputs_;
  if (inputs.corpus.empty() && inputs.vectors.empty() &&
      !(inputs.base && (inputs.examples || !keep_.empty())))
    throw CLI::RequiredError("A corpus, --vectors, or --base with --examples");
  if (!inputs.teachers.empty() &&
      (inputs.corpus.size() != 1 || !std::filesystem::is_regular_file(inputs.corpus[0])))
    throw CLI::ValidationError("--teacher needs the texts in one file, in the order of its rows");
  if (commonWords_) inputs.commonWords = readLines(*commonWords_);
  for (const Path& path : recipes_) inputs.recipe.apply(readFile(path, kMaxRecipeBytes), path.string());
  for (const std::string& setting : settings_) inputs.recipe.apply(asToml(setting), "--set");
  inputs.recipe.size = size_.value_or(inputs.recipe.size);
  inputs.recipe.seed = seed_.value_or(inputs.recipe.seed);
  inputs.memory = parseByteSize(memory_);
  if (phrases_) inputs.phrases = readLines(*phrases_);
  for (const std::string& given : keep_) {
    refuseToReplace(output, {given});
    std::ranges::move(std::filesystem::is_regular_file(given) ? readLines(given) : std::vector{given},
                      std::back_inserter(inputs.keptWords));
  }
  if (inputs.base) inputs.base = modelPath(*inputs.base);
  if (inputs.analyzer.empty()) inputs.analyzer = bundledFile("en.analyzer");
  for (const auto& files :
       {inputs.corpus,
        inputs.vectors,
        inputs.teachers,
        {inputs.analyzer, phrases_.value_or(""), commonWords_.value_or(""), inputs.examples.value_or("")}})
    refuseToReplace(output, files);
  if (product != Product::Model) refuseToReplace(output, {inputs.base.value_or("")});
  if (product != Product::Recipe) refuseToReplace(output, recipes_);
  inputs.keepsWork = !inputs.workFolder.empty();
  if (!inputs.keepsWork) inputs.workFolder = WorkFolder::defaultFor(output);
  return inputs;
}

}  // namespace kenning
