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

/// Raise this with any change that gives a text another vector from the same file.
constexpr uint64_t kEmbeddingRevision = 3;

constexpr size_t kMostTokensKept = 4096;
constexpr float kMaxAlpha = 1e6F;

bool needsTree(DenseMethod method) { return method == DenseMethod::Tim || method == DenseMethod::Observed; }

Container openModel(const std::string& bytes) {
  if (bytes.size() > kMaxModelBytes)
    throw Error(errors::kLimitExceeded, "a model may have at most 1 GB. Use `kenning pack`");
  Container file(bytes);
  std::vector<std::string_view> known(Analyzer::kSections.begin(), Analyzer::kSections.end());
  known.insert(known.end(),
               {Vocabulary::kSection, Speller::kSection, PhraseList::kSection, DenseSpace::kSection});
  for (const std::string_view tag : known) {
    if (std::ranges::count(Analyzer::kParserSections, tag) == 0) static_cast<void>(file.open(tag));
  }
  known.push_back(Encoder::kSection);
  file.requireOnly(known);
  return file;
}

/// Of the required sections, which are all that a dense vector depends on.
uint64_t fingerprintOf(const Container& file) {
  uint64_t hash = kEmbeddingRevision;
  for (const Container::Section& section : file.sections()) {
    if (section.isRequired()) hash = hashBytes(section.payload, hash);
  }
  return hash;
}

std::string hexadecimal(uint64_t number) {
  std::string digits(16, '0');
  for (char& digit : digits) digit = "0123456789abcdef"[(number = std::rotl(number, 4)) & 15U];
  return digits;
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
      speller(vocabulary, analyzer.lexicon(), openRareWords(file)),
      termReader(analyzer, vocabulary, speller),
      reader(analyzer, vocabulary, speller),
      phrases(file, vocabulary),
      dense(file, vocabulary, phrases),
      encoder(file.has(Encoder::kSection)
                  ? std::optional<Encoder>(std::in_place, file.open(Encoder::kSection), vocabulary,
                                           dense.wordVectors, dense.dimensions)
                  : std::nullopt),
      typed(openSparse(file, SparseSpace::kTypedSection, vocabulary)),
      window(openSparse(file, SparseSpace::kWindowSection, vocabulary)),
      fingerprint(fingerprintOf(file)) {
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
  if (std::uncaught_exceptions() > exceptionsBefore_ ||
      std::max(scratch_->reading.tokens.capacity(), scratch_->terms.capacity()) > kMostTokensKept)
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
                 .formatVersion = file.version(),
                 .credits = std::string(credits),
                 .fingerprint = hexadecimal(fingerprint)};
  for (const std::string_view method : kMethods) {
    if (offers(method)) info.methods.emplace_back(method);
  }
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    if (dense.tensors[type]) info.types.emplace_back(kPhraseShapes[type].name);
  }
  return info;
}

bool Engine::offers(std::string_view method) const {
  const size_t position = positionOfName(method, kMethods, "method");
  if (position >= kFirstTyped) return analyzer.hasParser() && (position < kFirstWindow ? typed : window);
  return analyzer.hasParser() || !needsTree(static_cast<DenseMethod>(position));
}

bool Engine::usesEncoder(const Query& query) const {
  return encoder && std::get<DenseMethod>(query.method) == DenseMethod::Auto;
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
  if (needsTree(static_cast<DenseMethod>(method))) analyzer.requireParser();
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

void Engine::readTerms(std::string_view text, const Query& query, Scratch& scratch) const {
  if (!query.type || usesEncoder(query)) {
    termReader.read(text, TermReader::Joining{usesEncoder(query)}, scratch.typed, scratch.terms);
    return;
  }
  // A given type chooses between a word's senses as a verb and as a noun.
  reader.readTree(text, query.type, scratch.reading);
  scratch.terms.clear();
  for (size_t i = 0; const Token& token : scratch.reading.tokens) {
    const uint32_t word = scratch.reading.words[i++];
    if (token.isWord())
      scratch.terms.push_back({.form = token.form, .begin = token.begin, .end = token.end, .word = word});
  }
}

DenseRef Engine::embed(std::string_view text, const Query& query, Scratch& scratch) const {
  const DenseMethod method = std::get<DenseMethod>(query.method);
  if (needsTree(method)) {
    reader.readTree(text, query.type, scratch.reading);
    return method == DenseMethod::Tim ? dense.composeByTensors(scratch.reading, scratch.dense)
                                      : dense.composeObserved(scratch.reading, scratch.dense);
  }
  readTerms(text, query, scratch);
  if (usesEncoder(query)) return encoder->encode(scratch.terms, scratch.encoder);
  return method == DenseMethod::Multiply ? dense.multiply(scratch.terms, scratch.dense)
                                         : dense.add(scratch.terms, scratch.dense);
}

DenseRef Engine::vectorOf(TextOrVector source, const Query& query, Scratch& scratch) const {
  if (const auto* text = std::get_if<std::string_view>(&source)) return embed(*text, query, scratch);
  const auto values = std::get<std::span<const float>>(source);
  if (values.size() != dense.dimensions ||
      !std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Error(errors::kInvalidArgument, "a vector must have " + std::to_string(dense.dimensions) +
                                              " finite values, as `embed` gives");
  }
  DenseRef vector = dense.slot(scratch.dense, 0);
  vector.setZero();
  std::ranges::copy(values, vector.data());
  // Squares of very large or very small values would leave the range of floats.
  vector /= std::max(vector.cwiseAbs().maxCoeff(), std::numeric_limits<float>::min());
  setLength(vector, 1);
  return vector;
}

SparseVector Engine::embedSparse(std::string_view text, const Query& query, Scratch& scratch) const {
  reader.readTree(text, query.type, scratch.reading);
  return composerFor(*query.sparse(), scratch).compose(scratch.reading);
}

Scorer::Scorer(const Engine& engine, const Query& query, TextOrVector source, Scratch& scratch)
    : engine_(engine), query_(query), scratch_(scratch) {
  if (query.sparse() != nullptr) {
    sparse = engine.embedSparse(std::get<std::string_view>(source), query, scratch);
  } else {
    const DenseRef vector = engine.vectorOf(source, query, scratch);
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
