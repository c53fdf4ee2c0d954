#include "build/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "build/adapt.h"
#include "build/choose_phrases.h"
#include "build/choose_words.h"
#include "build/dense_inference.h"
#include "build/pack.h"
#include "build/parsed_corpus.h"
#include "build/skip_gram_stage.h"
#include "corpus/vector_file.h"

namespace kenning {
namespace {

constexpr uint64_t kFixedMemory = 60'000'000;
constexpr uint64_t kMemoryPerThread = 15'000'000;
constexpr uint64_t kWordNetMemory = 150'000'000;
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

}  // namespace

Build::Build(BuildInputs inputs)
    : inputs_(std::move(inputs)),
      base_(inputs_.base ? loadEngine(*inputs_.base) : nullptr),
      analyzerFile_(base_ ? OwnedContainer(base_->bytes) : OwnedContainer::load(inputs_.analyzer)),
      analyzer_(*analyzerFile_),
      corpus_(inputs_.corpus, inputs_.field),
      work_(inputs_.workFolder) {
  const Recipe& recipe = inputs_.recipe;
  if (!recipe.size.empty()) requireRoom(parseByteSize(recipe.size), *analyzerFile_);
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
  const uint64_t least =
      fixed + tensorBytes + bytesPerItem * (kLeastItems + (base_ ? base_->vocabulary.size() : 0));
  if (inputs_.memory < least) {
    throw Error(errors::kLimitExceeded,
                fmt::format("these settings need about {} MB, of which the tensors take {} MB, and --memory "
                            "is {} MB. Raise it, "
                            "or lower --threads, tensors.rank or the dimensions",
                            least / 1'000'000 + 1, tensorBytes / 1'000'000, inputs_.memory / 1'000'000));
  }
  inputs_.memory -= fixed;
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
      fmt::format("{} {} {} {} {} {} {} {} {}", parsed().key(), recipe.text({"words.", "phrases."}),
                  wordNetKey_, vectorKeys_.empty() ? 0 : vectorKeys_[0], base_ ? base_->file.checksum() : 0,
                  maxWords_, maxPhrases_, inputs_.memory, inputs_.phrases);
  const OwnedContainer result = work_.result("words", key, [&](ContainerWriter& out) {
    const Lexis base = base_ ? Draft::fromModel(*base_).lexis : Lexis();
    const auto vectors = inputs_.vectors.empty() ? std::nullopt : std::optional(inputs_.vectors[0]);
    Lexis chosen = chooseWords({parsed(), analyzer_, wordNet(), base_ ? &base : nullptr, vectors}, recipe,
                               maxWords_, inputs_.memory);
    requireEnoughText(chosen, recipe, !inputs_.corpus.empty(), base_ || vectors);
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
  draft.blend = recipe.blend;
  draft.learnPhrases(vectors.phraseVectors());
  return draft;
}

std::string Build::model() {
  const Recipe& recipe = inputs_.recipe;
  Draft draft = trainDraft();
  draft.name = recipe.name;
  draft.credits = trim(recipe.credits + "\n" + draft.credits);
  draft.recipe = recipe.text();
  constexpr uint64_t kDefaultSize = 5'000'000;
  const uint64_t defaultSize = base_ ? denseBytes(base_->file) * 5 / 4 : kDefaultSize;
  PackSettings settings{.size = recipe.size.empty() ? defaultSize : parseByteSize(recipe.size),
                        .keep = inputs_.phrases,
                        .leadingWords = std::max(recipe.apt.words, recipe.window.words),
                        .extraSections = {}};
  const std::array spaces = {countSpace(CountKind::Typed), countSpace(CountKind::Window)};
  const std::array tags = {SparseSpace::kTypedSection, SparseSpace::kWindowSection};
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (const auto& stored = spaces[i])
      settings.extraSections.push_back({tags[i], (*stored)->sections()[0].payload});
  }
  std::string bytes;
  work_.timed("pack", [&] { bytes = pack(std::move(draft), *analyzerFile_, settings); });
  return bytes;
}

}  // namespace kenning
