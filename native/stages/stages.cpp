#include "stages/stages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpus/vector_file.h"
#include "stages/choose_phrases.h"
#include "stages/choose_words.h"
#include "stages/dense_inference.h"
#include "stages/draft.h"
#include "stages/parsed_corpus.h"
#include "stages/skip_gram_stage.h"

namespace kenning {
namespace {

// Unless the recipe gives the epochs, skip-gram reads about so many words, in a number of passes between
// these.
constexpr uint64_t kWordsToRead = 600'000'000;
constexpr uint64_t kFewestEpochs = 2;
constexpr uint64_t kMostEpochs = 20;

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

MemoryNeeds needsOf(const BuildInputs& inputs, const Engine* base, const Teachers* teachers) {
  uint64_t values = base != nullptr ? base->dense.dimensions : inputs.recipe.skipGram.dimensions;
  for (const Path& path : inputs.vectors) values += dimensionsOf(path);
  return {values, base != nullptr ? base->vocabulary.size() : 0,
          teachers != nullptr ? teachers->texts.size() : 0, inputs.wordNet.has_value()};
}

NeighborLists storedNeighbors(const OwnedContainer& space, size_t words) {
  const SparseSpace stored(space->open("result"), words);
  NeighborLists lists;
  for (uint32_t word = 0; word < stored.rows(); ++word) lists.push_back(stored.nearest.first(word, kNoLimit));
  return lists;
}

}  // namespace

Stages::Stages(BuildInputs inputs)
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
      memory_(inputs_.memory, needsOf(inputs_, base_.get(), teachers_.get()), inputs_.recipe),
      work_(inputs_.workFolder, inputs_.keepsWork) {
  if (base_ && !base_->analyzer.hasParser()) inputs_.recipe.parser = false;
  if (inputs_.recipe.inference.retrieval == DenseRetrieval::Apt && inputs_.recipe.apt.words == 0)
    throw Error(errors::kInvalidArgument, "inference.retrieval = \"apt\" needs an APT space. Set apt.words");
  if (inputs_.wordNet) wordNetKey_ = fmt::to_string(WordNet::fingerprint(*inputs_.wordNet));
  for (const Path& path : inputs_.vectors) vectorKeys_.push_back(hashFile(path));
}

OwnedContainer Stages::result(const std::string& stage, const std::string& inputsKey, const auto& make,
                              const auto&... settings) {
  return work_.result(stage, inputsKey + inputs_.recipe.textOf(settings...),
                      [&](ContainerWriter& out) { make(out, settings...); });
}

const WordNet* Stages::wordNet() {
  if (inputs_.wordNet && !wordNet_) wordNet_ = std::make_unique<WordNet>(*inputs_.wordNet);
  return wordNet_.get();
}

const WordNetNeighbors* Stages::wordNetNeighbors() {
  if (wordNet() != nullptr && !wordNetNeighbors_) {
    const Lexis& words = lexis();
    wordNetNeighbors_ = std::make_unique<WordNetNeighbors>(*wordNet_, words, **vocabulary_, analyzer_);
  }
  return wordNetNeighbors_.get();
}

const BlockFile& Stages::parsed() {
  if (parsed_) return *parsed_;
  Screen screen(inputs_.keptWords);
  parsed_ = std::make_unique<BlockFile>(
      parseCorpus(corpus_, inputs_.recipe.words.isPrivate ? &screen : nullptr, *analyzerFile_, work_));
  return *parsed_;
}

const Lexis& Stages::lexis() {
  if (lexis_) return *lexis_;
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {}", textKey(), vectorKeys_.empty() ? 0 : vectorKeys_[0],
                  base_ ? base_->file.checksum() : 0, memory_.maxWords, memory_.maxPhrases, memory_.forTables,
                  inputs_.phrases, inputs_.commonWords, inputs_.keptWords);
  const auto choose = [&](ContainerWriter& out, const WordRecipe& words, const PhraseRecipe& phrases) {
    const Lexis base = base_ ? Draft::fromModel(*base_).lexis : Lexis();
    const auto vectors = inputs_.vectors.empty() ? std::nullopt : std::optional(inputs_.vectors[0]);
    Lexis chosen = chooseWords({parsed(), analyzer_, wordNet(), base_ ? &base : nullptr, vectors,
                                inputs_.commonWords, inputs_.keptWords},
                               words, memory_.maxWords, memory_.forTables);
    requireEnoughText(chosen, words, !inputs_.corpus.empty(), base_ || vectors || teachers_);
    choosePhrases(parsed(), analyzer_, wordNet(), phrases, inputs_.phrases,
                  {memory_.maxPhrases, memory_.forTables, words.isPrivate}, chosen);
    chosen.write(out);
  };
  const OwnedContainer chosen = result("words", key, choose, inputs_.recipe.words, inputs_.recipe.phrases);
  lexisKey_ = keyOf(chosen);
  useLexis(Lexis::read(chosen->open("result")));
  return *lexis_;
}

const std::string& Stages::lexisKey() {
  lexis();
  return lexisKey_;
}

void Stages::useLexis(Lexis lexis) {
  encoded_.reset();
  wordNetNeighbors_.reset();
  lexis_ = std::make_unique<Lexis>(std::move(lexis));
  vocabulary_ = std::make_unique<OwnedVocabulary>(*lexis_, analyzer_.lemmatizer());
}

const BlockFile& Stages::encoded() {
  if (encoded_) return *encoded_;
  const PhraseSource& source = inputs_.recipe.phrases.source;
  // Only what decides a token's number, so that a change of flags alone trains nothing again.
  uint64_t key = hashBytes(parsed().key() + inputs_.recipe.textOf(source));
  for (const Word& word : lexis().words)
    key = hashBytes(word.text, key + (word.flags & (Vocabulary::kFunctionWord | Vocabulary::kNegates)));
  for (const Form& form : lexis().forms) key = hashBytes(form.text, key + form.word);
  for (const ListedPhrase& listed : lexis().phrases) key = hashBytes("", key + listed.phrase.key());
  encoded_ =
      std::make_unique<BlockFile>(work_.blocks("encode", fmt::to_string(key), false, [&](BlockWriter& out) {
        encodeCorpus(parsed(), lexis(), analyzer_.lemmatizer(), source, out);
      }));
  return *encoded_;
}

BlockFile Stages::counts(CountKind kind, const CountRecipe& settings) {
  const BlockFile& tokens = encoded();
  return countCooccurrences(tokens, lexis(), kind, settings, memory_.forTables, work_);
}

std::optional<OwnedContainer> Stages::countSpace(CountKind kind) {
  const bool typed = kind == CountKind::Typed;
  const CountRecipe& recipe = typed ? inputs_.recipe.apt : inputs_.recipe.window;
  if (recipe.words == 0) return std::nullopt;
  const BlockFile counted = counts(kind, recipe);
  const auto weigh = [&](ContainerWriter& out, const CountRecipe& settings) {
    writeCountSpace(counted, std::vector(lexis().words.size(), true), settings, wordNetNeighbors(),
                    memory_.forTables, out);
  };
  return result(typed ? "apt space" : "window space",
                fmt::format("{} {} {}", counted.key(), wordNetKey_, memory_.forTables), weigh, recipe);
}

OwnedContainer Stages::skipGram() {
  const auto train = [&](ContainerWriter& out, const SkipGramRecipe& settings, const uint32_t& seed) {
    if (lexis().corpusWords == 0) return writeMatrix(Matrix(), out);
    std::vector<uint64_t> counts;
    for (const Word& word : lexis().words) counts.push_back(word.count);
    for (const ListedPhrase& listed : lexis().phrases) counts.push_back(listed.count);
    const auto scaled =
        static_cast<uint32_t>(std::clamp(kWordsToRead / lexis().corpusWords, kFewestEpochs, kMostEpochs));
    const Path checkpoint =
        work_.fileFor("checkpoint", encoded().key() + inputs_.recipe.textOf(settings, seed));
    writeMatrix(trainSkipGram(encoded(), counts, lexis().phrases.size(),
                              {settings, settings.epochs > 0 ? settings.epochs : scaled, seed, checkpoint}),
                out);
    std::filesystem::remove(checkpoint);
  };
  return result("skip-gram", encoded().key(), train, inputs_.recipe.skipGram, inputs_.recipe.seed);
}

Space Stages::space() {
  const Recipe& recipe = inputs_.recipe;
  // Each result is freed once the next has read it, since they are the largest things in memory.
  std::optional<OwnedContainer> last = skipGram();
  const auto takeLast = [&last] { return matrixIn(std::exchange(last, std::nullopt).value()); };
  const auto merge = [&](ContainerWriter& out, const SpaceRecipe& settings,
                         const uint32_t& trainedDimensions) {
    writeMatrix(
        mergeSpaces(takeLast(), inputs_.vectors, lexis(), analyzer_.folding(), settings, trainedDimensions)
            .vectors,
        out);
  };
  last = result("merge", fmt::format("{} {} {}", keyOf(*last), lexisKey(), vectorKeys_), merge, recipe.space,
                recipe.skipGram.dimensions);
  const auto apt =
      recipe.inference.retrieval == DenseRetrieval::Apt ? countSpace(CountKind::Typed) : std::nullopt;
  const Index words = std::ssize(lexis().words);
  const auto infer = [&](ContainerWriter& out, const InferenceRecipe& settings, const SpaceRecipe& shape) {
    Space space{takeLast(), words};
    inferDense(space, lexis(), **vocabulary_, wordNetNeighbors(),
               apt ? storedNeighbors(*apt, lexis().words.size()) : NeighborLists(), settings, shape);
    writeMatrix(std::exchange(space.vectors, {}), out);
  };
  last = result("inference",
                fmt::format("{} {} {} {}", keyOf(*last), lexisKey(), wordNetKey_, apt ? keyOf(*apt) : ""),
                infer, recipe.inference, recipe.space);
  spaceKey_ = keyOf(*last);
  return {takeLast(), words};
}

TrainedTensors Stages::tensors(const Space& space) {
  const auto train = [&](ContainerWriter& out, const TensorRecipe& settings, const uint32_t& seed) {
    writeTensors(trainTensors(space, lexis(), settings, seed), out);
  };
  return readTensors(
      result("tensors", spaceKey_ + lexisKey(), train, inputs_.recipe.tensors, inputs_.recipe.seed)
          ->open("result"));
}

}  // namespace kenning
