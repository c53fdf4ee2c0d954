#include "engine.h"

#include "format/names.h"

namespace kenning {
namespace {

// The dense methods in the order of `DenseMethod`, then each sparse space's union and intersection.
constexpr std::array<std::string_view, 9> kMethods = {
    "auto",           "tim", "add", "multiply", "observed", "apt-union", "apt-intersection", "window-add",
    "window-multiply"};
constexpr size_t kFirstTyped = 5;
constexpr size_t kFirstWindow = 7;
constexpr std::array<std::string_view, 5> kRetrievals = {"top", "density", "wordnet", "dense", "offset"};
constexpr std::array<std::string_view, 3> kMerges = {"add", "min", "product"};

constexpr size_t kMostTokensKept = 4096;
constexpr float kMaxAlpha = 1e6F;

Container openModel(const std::string& bytes) {
  if (bytes.size() > kMaxModelBytes)
    throw Error(errors::kLimitExceeded, "a model may have at most 1 GB. Use `kenning pack`");
  Container file(bytes);
  std::vector<std::string_view> known(Analyzer::kSections.begin(), Analyzer::kSections.end());
  known.insert(known.end(),
               {Vocabulary::kSection, Speller::kSection, PhraseList::kSection, DenseSpace::kSection});
  for (const std::string_view tag : known) static_cast<void>(file.open(tag));
  file.requireOnly(known);
  return file;
}

StringTable openRareWords(const Container& file) {
  SectionReader section = file.open(Speller::kSection);
  return StringTable(section);
}

std::optional<SparseSpace> openSparse(const Container& file, std::string_view tag,
                                      const Vocabulary& vocabulary) {
  return file.has(tag) ? std::optional(SparseSpace(file.open(tag), vocabulary.size())) : std::nullopt;
}

SparseSettings sparseSettings(size_t method, const Options& options) {
  SparseSettings settings{.typed = method < kFirstWindow,
                          .intersection = {},
                          .neighbors = options.neighbors,
                          .alpha = options.alpha};
  if ((method - kFirstTyped) % 2 == 1) settings.intersection = settings.typed ? Merge::Add : Merge::Product;
  if (!options.merge.empty()) {
    if (!settings.intersection)
      throw Error(errors::kInvalidArgument, "merge applies only to an intersection");
    settings.intersection = static_cast<Merge>(positionOfName(options.merge, kMerges, "merge"));
  }
  if (!options.retrieval.empty()) {
    settings.retrieval = static_cast<Retrieval>(positionOfName(options.retrieval, kRetrievals, "retrieval"));
  }
  if (options.alpha && !(*options.alpha >= 0 && *options.alpha <= kMaxAlpha)) {
    throw Error(errors::kInvalidArgument, "alpha must be from 0 to 1000000");
  }
  return settings;
}

}  // namespace

Engine::Engine(std::string fileBytes)
    : bytes(std::move(fileBytes)),
      file(openModel(bytes)),
      analyzer(file),
      vocabulary(file, analyzer.lemmatizer()),
      reader(analyzer, vocabulary, openRareWords(file)),
      phrases(file, vocabulary),
      dense(file.open(DenseSpace::kSection), vocabulary, phrases),
      typed(openSparse(file, SparseSpace::kTypedSection, vocabulary)),
      window(openSparse(file, SparseSpace::kWindowSection, vocabulary)) {
  if (!file.has(kAboutSection)) return;
  SectionReader about = file.open(kAboutSection);
  for (std::string_view* field : {&name, &credits, &recipe}) *field = about.text();
}

Engine::~Engine() {
  for (const auto& spare : spares_) delete spare.load();
}

Engine::Loan::Loan(const Engine& engine) : engine_(engine) {
  for (auto& spare : engine.spares_) {
    if (spare.load() != nullptr) scratch_.reset(spare.exchange(nullptr));
    if (scratch_) return;
  }
  scratch_ = std::make_unique<Scratch>();
}

Engine::Loan::~Loan() {
  // After a failure the sum may not be zeros, and after a long text the memory is better freed.
  if (std::uncaught_exceptions() > exceptionsBefore_ || scratch_->reading.tokens.capacity() > kMostTokensKept)
    return;
  for (auto& spare : engine_.spares_) {
    if (spare.load() == nullptr) scratch_.reset(spare.exchange(scratch_.release()));
    if (!scratch_) return;
  }
}

ModelInfo Engine::info() const {
  ModelInfo info{.name = std::string(name),
                 .methods = {},
                 .types = {},
                 .dimensions = static_cast<uint32_t>(dense.dimensions),
                 .vocabularySize = vocabulary.size(),
                 .phrases = phrases.size(),
                 .bytes = static_cast<uint32_t>(bytes.size()),
                 .formatVersion = kFormatVersion,
                 .credits = std::string(credits)};
  for (size_t i = 0; i < kMethods.size(); ++i) {
    if (i < kFirstTyped || (i < kFirstWindow ? typed : window)) info.methods.emplace_back(kMethods[i]);
  }
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    if (dense.tensors[type]) info.types.emplace_back(kPhraseShapes[type].name);
  }
  return info;
}

Query Engine::resolve(const Options& options) const {
  Query query;
  if (!options.type.empty()) query.type = phraseTypeNamed(options.type);
  const size_t method = options.method.empty() ? 0 : positionOfName(options.method, kMethods, "method");
  if (method >= kFirstTyped) {
    static_cast<void>(spaceFor(query.method.emplace<SparseSettings>(sparseSettings(method, options))));
    return query;
  }
  if (options.neighbors || options.alpha || !options.retrieval.empty() || !options.merge.empty()) {
    throw Error(errors::kInvalidArgument,
                "inference and merge options need a sparse method, such as apt-intersection");
  }
  query.method = static_cast<DenseMethod>(method);
  return query;
}

Query Engine::resolveDense(const Options& options) const {
  const Query query = resolve(options);
  if (query.sparse() != nullptr) {
    throw Error(errors::kUnsupportedMethod, options.method +
                                                " gives no dense vector. Use it with similarity, rank, "
                                                "neighbors or explain");
  }
  return query;
}

const SparseSpace& Engine::spaceFor(const SparseSettings& settings) const {
  const auto& space = settings.typed ? typed : window;
  if (!space) {
    throw Error(errors::kUnsupportedMethod, std::string("this model has no ") +
                                                (settings.typed ? "APT" : "window") +
                                                " space. Load en-full, or build a model with one");
  }
  return *space;
}

SparseComposer Engine::composerFor(const SparseSettings& settings, Scratch& scratch) const {
  const auto denseScores = [this, &scratch](uint32_t word, size_t count) {
    const DenseRef vector = dense.slot(scratch.dense, 0);
    dense.wordVectors.decode(word, 1, vector);
    std::vector<float> scores(count);
    dense.wordVectors.scoreAll(vector, scores);
    return scores;
  };
  return {spaceFor(settings), vocabulary, settings, denseScores, scratch.sum};
}

DenseRef Engine::embed(std::string_view text, const Query& query, Scratch& scratch) const {
  const DenseMethod method = std::get<DenseMethod>(query.method);
  if ((method == DenseMethod::Add || method == DenseMethod::Multiply) && !query.type) {
    reader.readWords(text, scratch.reading);
  } else {
    reader.readTree(text, query.type, scratch.reading);
  }
  return dense.compose(scratch.reading, method, scratch.dense);
}

SparseVector Engine::embedSparse(std::string_view text, const Query& query, Scratch& scratch) const {
  reader.readTree(text, query.type, scratch.reading);
  return composerFor(*query.sparse(), scratch).compose(scratch.reading);
}

Scorer::Scorer(const Engine& engine, const Query& query, std::string_view text, Scratch& scratch)
    : engine_(engine), query_(query), scratch_(scratch) {
  if (query.sparse() != nullptr) {
    sparse = engine.embedSparse(text, query, scratch);
  } else {
    const DenseRef vector = engine.embed(text, query, scratch);
    dense.assign(vector.data(), vector.data() + vector.size());
  }
}

float Scorer::score(std::string_view text, std::optional<PhraseType> type) {
  query_.type = type;
  const float cosine =
      query_.sparse() != nullptr
          ? dot(sparse, engine_.embedSparse(text, query_, scratch_))
          : engine_.embed(text, query_, scratch_).dot(DenseRef(dense.data(), std::ssize(dense)));
  return std::clamp(cosine, -1.0F, 1.0F) + 0.0F;  // The sum turns -0 into 0.
}

}  // namespace kenning
