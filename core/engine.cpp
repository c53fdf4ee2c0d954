#include "engine.h"

namespace kenning {
namespace {

/// Raise this with any change that gives a text another vector from the same file.
constexpr uint64_t kEmbeddingRevision = 4;

constexpr size_t kMostTokensKept = 4096;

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
                 .methods = methods(),
                 .types = {},
                 .dimensions = static_cast<uint32_t>(dense.dimensions),
                 .vocabularySize = vocabulary.size(),
                 .phrases = phrases.size(),
                 .bytes = static_cast<uint32_t>(bytes.size()),
                 .formatVersion = file.version(),
                 .credits = std::string(credits),
                 .fingerprint = hexadecimal(fingerprint)};
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    if (dense.tensors[type]) info.types.emplace_back(kPhraseShapes[type].name);
  }
  return info;
}

bool Engine::usesEncoder(const Query& query) const {
  return encoder && std::get<DenseMethod>(query.method) == DenseMethod::Auto;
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
  if (!usesEncoder(query)) return embedByPapers(text, query, scratch);
  readTerms(text, query, scratch);
  return encoder->encode(scratch.terms, scratch.encoder);  // NOLINT(bugprone-unchecked-optional-access)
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
