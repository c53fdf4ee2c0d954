#include "build/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "build/adapt.h"
#include "build/choose_phrases.h"
#include "build/choose_words.h"
#include "build/dense_inference.h"
#include "build/parsed_corpus.h"
#include "build/skip_gram_stage.h"
#include "corpus/vector_file.h"
#include "distil/distil.h"

namespace kenning {
namespace {

constexpr uint64_t kFixedMemory = 60'000'000;
constexpr uint64_t kMemoryPerThread = 15'000'000;
constexpr uint64_t kWordNetMemory = 150'000'000;
constexpr uint64_t kMemoryPerText = 500;
constexpr size_t kLeastItems = 4000;

std::string keyOf(const OwnedContainer& result) { return fmt::to_string(result->checksum()); }

Matrix matrixIn(const OwnedContainer& result) {
  SectionReader section = result->open("result");
  return readMatrix(section);
}

size_t dimensionsOf(const Path& vectors) {
  size_t dimensions = 0;
  SkipCounts ignored;
  readVectorFile(vectors, ignored, [&](std::string_view, std::span<const float> row) {
    return (dimensions = row.size()) == 0;
  });
  return dimensions;
}

/// Smooth inverse frequency (Arora et al. 2017), and less for function words.
void weighWords(Lexis& lexis, const Recipe& recipe) {
  for (Word& word : lexis.words) {
    const bool function = (word.flags & Vocabulary::kFunctionWord) != 0;
    word.weight = recipe.weights.rarity / (recipe.weights.rarity + word.share) *
                  (function ? recipe.weights.functionWords : 1);
  }
}

NeighborLists storedNeighbors(const OwnedContainer& space, size_t words) {
  const SparseSpace stored(space->open("result"), words);
  NeighborLists lists;
  for (uint32_t word = 0; word < stored.rows(); ++word) lists.push_back(stored.nearest.first(word, kNoLimit));
  return lists;
}

std::vector<Container::Section> countSpacesOf(const Engine& model) {
  std::vector<Container::Section> spaces;
  std::ranges::copy_if(
      model.file.sections(), std::back_inserter(spaces), [](const Container::Section& section) {
        return section.tag == SparseSpace::kTypedSection || section.tag == SparseSpace::kWindowSection;
      });
  return spaces;
}

void requireUsableSpaces(const Recipe& recipe, const Engine* base, bool taught) {
  const auto require = [](bool holds, const char* problem) {
    if (!holds) throw Error(errors::kInvalidArgument, problem);
  };
  const bool counts = recipe.apt.words > 0 || recipe.window.words > 0;
  require(recipe.parser || !(counts || recipe.base.countSpaces), "the count spaces need parser = true");
  require(!(taught && counts),
          "a build with --teacher makes no count spaces. Make them in its base, and set base.count_spaces");
  require(recipe.base.fixedWords == 0 || (taught && base != nullptr),
          "base.fixed_words needs --base and --teacher");
  if (!recipe.base.countSpaces) return;
  require(taught && base != nullptr && (base->typed || base->window),
          "base.count_spaces needs --teacher, and a base that has them");
  for (const auto* space : {&base->typed, &base->window})
    require(!*space || (*space)->rows() <= recipe.base.fixedWords,
            "base.fixed_words must cover the words of the base's count spaces");
}

}  // namespace

Build::Build(BuildInputs inputs)
    : inputs_(std::move(inputs)),
      base_(inputs_.base ? loadEngine(*inputs_.base) : nullptr),
      analyzerFile_(base_ && base_->analyzer.hasParser() ? OwnedContainer(base_->bytes)
                                                         : OwnedContainer::load(inputs_.analyzer)),
      analyzer_(*analyzerFile_),
      corpus_(inputs_.corpus, inputs_.field),
      teachers_(inputs_.teachers.empty()
                    ? nullptr
                    : std::make_unique<Teachers>(inputs_.corpus.at(0), inputs_.field, inputs_.teachers,
                                                 inputs_.recipe.encoder.teacherWeights)),
      examples_(inputs_.examples ? readPairs(*inputs_.examples) : std::vector<std::string>()),
      work_(inputs_.workFolder) {
  const Recipe& recipe = inputs_.recipe;
  if (base_ && !base_->analyzer.hasParser()) inputs_.recipe.parser = false;
  if (!recipe.size.empty()) requireRoom(parseByteSize(recipe.size), *analyzerFile_, recipe.parser);
  requireUsableSpaces(recipe, base_.get(), teachers_ != nullptr);
  if (recipe.inference.retrieval == DenseRetrieval::Apt && recipe.apt.words == 0) {
    throw Error(errors::kInvalidArgument, "inference.retrieval = \"apt\" needs an APT space. Set apt.words");
  }
  if (inputs_.wordNet) wordNetKey_ = fmt::to_string(WordNet::fingerprint(*inputs_.wordNet));
  planMemory();
  for (const Path& path : inputs_.vectors) vectorKeys_.push_back(hashFile(path));
}

void Build::planMemory() {
  const Recipe& recipe = inputs_.recipe;
  const uint64_t fixed =
      kFixedMemory + kMemoryPerThread * threadCount() + (inputs_.wordNet ? kWordNetMemory : 0);
  // A stage holds its vectors up to four times: as its input, its work, its result, and the result as bytes.
  uint64_t values = base_ ? base_->dense.dimensions : recipe.skipGram.dimensions;
  for (const Path& path : inputs_.vectors) values += dimensionsOf(path);
  const uint64_t bytesPerItem = 4 * sizeof(float) * values + 600;
  const uint64_t width = recipe.space.dimensions;
  const uint64_t tensorWeights =
      width * (2 * width +
               recipe.tensors.rank *
                   (recipe.tensors.form == TensorForm::Sliced || recipe.tensors.asPublished ? 2 * width : 3));
  const uint64_t tensorBytes =
      tensorWeights * sizeof(float) * (3 * kPhraseTypeCount + 6 * std::min(threadCount(), kPhraseTypeCount));
  // Each text has its target, and a copy of itself, of its rows and of its share of the contrasts.
  const uint64_t lessonBytes =
      teachers_ ? teachers_->texts.size() * (sizeof(Eigen::half) * recipe.encoder.dimensions + kMemoryPerText)
                : 0;
  const uint64_t least = fixed + lessonBytes + tensorBytes +
                         bytesPerItem * (kLeastItems + (base_ ? base_->vocabulary.size() : 0));
  if (inputs_.memory < least) {
    throw Error(errors::kLimitExceeded,
                fmt::format("these settings need about {} MB, of which the tensors take {} MB, and --memory "
                            "is {} MB. Raise it, "
                            "or lower --threads, tensors.rank or the dimensions",
                            least / 1'000'000 + 1, tensorBytes / 1'000'000, inputs_.memory / 1'000'000));
  }
  inputs_.memory -= fixed + lessonBytes;
  const size_t items = (inputs_.memory - tensorBytes) / bytesPerItem;
  maxWords_ = std::min<size_t>(
      recipe.words.max, std::max<size_t>(items / 2, base_ ? base_->vocabulary.size() + kLeastItems / 2 : 0));
  maxPhrases_ = std::min<size_t>(recipe.phrases.max, items - maxWords_);
}

const WordNet* Build::wordNet() {
  if (inputs_.wordNet && !wordNet_) wordNet_ = std::make_unique<WordNet>(*inputs_.wordNet);
  return wordNet_.get();
}

const WordNetNeighbors* Build::wordNetNeighbors() {
  if (wordNet() != nullptr && !wordNetNeighbors_) {
    const Lexis& words = lexis();
    wordNetNeighbors_ = std::make_unique<WordNetNeighbors>(*wordNet_, words, **vocabulary_, analyzer_);
  }
  return wordNetNeighbors_.get();
}

const BlockFile& Build::parsed() {
  if (!parsed_) parsed_ = std::make_unique<BlockFile>(parseCorpus(corpus_, *analyzerFile_, work_));
  return *parsed_;
}

const Lexis& Build::lexis() {
  if (lexis_) return *lexis_;
  const Recipe& recipe = inputs_.recipe;
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {} {}", parsed().key(), recipe.text({"words.", "phrases."}),
                  wordNetKey_, vectorKeys_.empty() ? 0 : vectorKeys_[0], base_ ? base_->file.checksum() : 0,
                  maxWords_, maxPhrases_, inputs_.memory, inputs_.phrases, inputs_.commonWords);
  const OwnedContainer result = work_.result("words", key, [&](ContainerWriter& out) {
    const Lexis base = base_ ? Draft::fromModel(*base_).lexis : Lexis();
    const auto vectors = inputs_.vectors.empty() ? std::nullopt : std::optional(inputs_.vectors[0]);
    Lexis chosen =
        chooseWords({parsed(), analyzer_, wordNet(), base_ ? &base : nullptr, vectors, inputs_.commonWords},
                    recipe, maxWords_, inputs_.memory);
    requireEnoughText(chosen, recipe, !inputs_.corpus.empty(), base_ || vectors || teachers_);
    choosePhrases(parsed(), analyzer_, wordNet(), recipe, inputs_.phrases, {maxPhrases_, inputs_.memory},
                  chosen);
    chosen.write(out);
  });
  lexisKey_ = keyOf(result);
  lexis_ = std::make_unique<Lexis>(Lexis::read(result->open("result")));
  vocabulary_ = std::make_unique<OwnedVocabulary>(*lexis_, analyzer_.lemmatizer());
  return *lexis_;
}

const BlockFile& Build::encoded() {
  if (encoded_) return *encoded_;
  // Only what decides a token's number, so that a change of flags alone trains nothing again.
  uint64_t key = hashBytes(parsed().key() + inputs_.recipe.text({"phrases.source"}));
  for (const Word& word : lexis().words)
    key = hashBytes(word.text, key + (word.flags & (Vocabulary::kFunctionWord | Vocabulary::kNegates)));
  for (const Form& form : lexis().forms) key = hashBytes(form.text, key + form.word);
  for (const ListedPhrase& listed : lexis().phrases) key = hashBytes("", key + listed.phrase.key());
  encoded_ =
      std::make_unique<BlockFile>(work_.blocks("encode", fmt::to_string(key), false, [&](BlockWriter& out) {
        encodeCorpus(parsed(), lexis(), analyzer_.lemmatizer(), inputs_.recipe.phrases.source, out);
      }));
  return *encoded_;
}

BlockFile Build::counts(CountKind kind, const CountRecipe& settings) {
  const BlockFile& tokens = encoded();
  return countCooccurrences(tokens, lexis(), kind, settings, inputs_.memory, work_);
}

Matrix Build::skipGram(const std::string& key) {
  if (lexis().corpusWords == 0) return {};
  const Recipe& recipe = inputs_.recipe;
  const Path checkpoint = work_.fileFor("checkpoint", key);
  const OwnedContainer result = work_.result("skip-gram", key, [&](ContainerWriter& out) {
    std::vector<uint64_t> counts;
    for (const Word& word : lexis().words) counts.push_back(word.count);
    for (const ListedPhrase& listed : lexis().phrases) counts.push_back(listed.count);
    const auto scaledEpochs =
        static_cast<uint32_t>(std::clamp<uint64_t>(600'000'000 / lexis().corpusWords, 2, 20));
    const uint32_t epochs = recipe.skipGram.epochs > 0 ? recipe.skipGram.epochs : scaledEpochs;
    writeMatrix(trainSkipGram(encoded(), counts, lexis().phrases.size(),
                              {recipe.skipGram, epochs, recipe.seed, checkpoint}),
                out);
  });
  std::filesystem::remove(checkpoint);
  return matrixIn(result);
}

std::string Build::spaceKey() {
  const Recipe& recipe = inputs_.recipe;
  const std::string tokens = encoded().key();
  return fmt::format("{} {} {} {} {} {}", tokens, lexisKey_, vectorKeys_, wordNetKey_,
                     recipe.text({"seed", "skip_gram.", "space.", "inference."}),
                     recipe.inference.retrieval == DenseRetrieval::Apt ? recipe.text({"apt."}) : "");
}

Space Build::space() {
  const Recipe& recipe = inputs_.recipe;
  const Index words = std::ssize(lexis().words);
  if (const auto kept = work_.keptResult("inference", spaceKey())) return {matrixIn(*kept), words};
  const std::string trained = encoded().key() + recipe.text({"seed", "skip_gram."});
  Space space{skipGram(trained), words};
  const std::string key = fmt::format("{} {} {} {}", trained, lexisKey_, vectorKeys_,
                                      recipe.text({"space.dim", "space.center", "space.vector"}));
  space.vectors = matrixIn(work_.result("merge", key, [&](ContainerWriter& out) {
    writeMatrix(
        mergeSpaces(std::move(space.vectors), inputs_.vectors, lexis(), analyzer_.folding(), recipe).vectors,
        out);
  }));
  const auto apt =
      recipe.inference.retrieval == DenseRetrieval::Apt ? countSpace(CountKind::Typed) : std::nullopt;
  const NeighborLists fromApt = apt ? storedNeighbors(*apt, lexis().words.size()) : NeighborLists();
  const OwnedContainer result = work_.result("inference", spaceKey(), [&](ContainerWriter& out) {
    inferDense(space, lexis(), **vocabulary_, wordNetNeighbors(), fromApt, recipe);
    writeMatrix(std::exchange(space.vectors, {}), out);
  });
  return {matrixIn(result), words};
}

std::optional<OwnedContainer> Build::countSpace(CountKind kind) {
  const bool typed = kind == CountKind::Typed;
  const CountRecipe& settings = typed ? inputs_.recipe.apt : inputs_.recipe.window;
  if (settings.words == 0) return std::nullopt;
  const BlockFile counted = counts(kind, settings);
  const std::string key = fmt::format("{} {} {} {}", counted.key(), wordNetKey_, inputs_.memory,
                                      inputs_.recipe.text({typed ? "apt." : "window."}));
  return work_.result(typed ? "apt space" : "window space", key, [&](ContainerWriter& out) {
    writeCountSpace(counted, std::vector(lexis().words.size(), true), settings, wordNetNeighbors(),
                    inputs_.memory, out);
  });
}

Draft Build::trainDraft() {
  const Recipe& recipe = inputs_.recipe;
  Lexis weighted = lexis();
  weighWords(weighted, recipe);
  Draft draft;
  if (base_) {
    const BlockFile& tokens = encoded();
    work_.timed("adapt",
                [&] { draft = adapt(Draft::fromModel(*base_), std::move(weighted), tokens, recipe); });
    return draft;
  }
  const Space vectors = space();
  const OwnedContainer trained =
      work_.result("tensors", spaceKey() + recipe.text({"tensors."}),
                   [&](ContainerWriter& out) { writeTensors(trainTensors(vectors, lexis(), recipe), out); });
  tensors_ = readTensors(trained->open("result"));
  std::ranges::transform(tensors_, draft.tensors.begin(), &TrainedTensor::weights);
  draft.lexis = std::move(weighted);
  draft.wordVectors = vectors.wordVectors();
  draft.learnPhrases(vectors.phraseVectors());
  return draft;
}

Layout Build::teach(Draft& draft, const PackSettings& settings) {
  const Recipe& recipe = inputs_.recipe;
  Draft base = base_ ? Draft::fromModel(*base_) : Draft();
  draft.lexis = lexis();
  weighWords(draft.lexis, recipe);
  if (base_) inheritFromBase(draft, std::move(base));
  if (!recipe.parser) draft.dropPhrases();
  const std::string textKey = fmt::format("{} {} {}", parsed().key(), wordNetKey_,
                                          inputs_.examples ? hashFile(*inputs_.examples) : 0);
  std::string key = textKey + lexisKey_;
  for (const Path& teacher : inputs_.teachers) key += fmt::format(" {}", hashFile(teacher));
  return distil(draft,
                {*teachers_, examples_, inputs_.commonWords, base_.get(), wordNet(), *analyzerFile_,
                 analyzer_, recipe, textKey, key},
                settings, work_);
}

std::string Build::model() {
  const Recipe& recipe = inputs_.recipe;
  constexpr uint64_t kDefaultSize = 5'000'000;
  const uint64_t defaultSize = base_ ? denseBytes(base_->file) * 5 / 4 : kDefaultSize;
  const PackSettings settings{
      .size = recipe.size.empty() ? defaultSize : parseByteSize(recipe.size),
      .keep = inputs_.phrases,
      .leadingWords = std::max({recipe.apt.words, recipe.window.words, recipe.base.fixedWords})};
  Draft draft = teachers_ ? Draft() : trainDraft();
  draft.name = recipe.name;
  // A recipe may repeat its base's credits, to put them in order.
  const std::string_view inherited = base_ ? trim(base_->credits) : "";
  draft.credits = trim(recipe.credits);
  for (const std::string_view line : linesOf(inherited)) {
    if (draft.credits.find(line) == std::string::npos)
      draft.credits.append(draft.credits.empty() ? "" : "\n").append(line);
  }
  draft.recipe = recipe.text();
  draft.hasParser = recipe.parser;

  std::vector<Container::Section> extraSections =
      recipe.base.countSpaces ? countSpacesOf(*base_) : std::vector<Container::Section>();
  const std::array spaces = {countSpace(CountKind::Typed), countSpace(CountKind::Window)};
  const std::array tags = {SparseSpace::kTypedSection, SparseSpace::kWindowSection};
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (const auto& stored = spaces[i]) extraSections.push_back({tags[i], (*stored)->sections()[0].payload});
  }
  std::optional<Layout> layout;
  if (teachers_) layout = teach(draft, settings);
  if (!recipe.parser) draft.dropPhrases();
  std::string bytes;
  work_.timed("pack", [&] {
    bytes = writeModel(draft, layout ? *layout : cutToSize(draft, *analyzerFile_, settings), *analyzerFile_,
                       extraSections);
  });
  return bytes;
}

}  // namespace kenning
