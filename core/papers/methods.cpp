// The table of methods, and the way from a text to its vector by each but the encoder.
#include "engine.h"
#include "format/names.h"

namespace kenning {
namespace {

struct Method {
  std::string_view name;
  std::variant<DenseMethod, SparseSettings> kind;
  bool needsParser;
};

constexpr SparseSettings counts(bool typed, std::optional<Merge> intersection = {}) {
  return {.typed = typed, .intersection = intersection, .neighbors = {}, .alpha = {}};
}

constexpr std::array<Method, 9> kMethods = {{
    {"auto", DenseMethod::Auto, false},
    {"tim", DenseMethod::Tim, true},
    {"add", DenseMethod::Add, false},
    {"multiply", DenseMethod::Multiply, false},
    {"observed", DenseMethod::Observed, true},
    {"apt-union", counts(true), true},
    {"apt-intersection", counts(true, Merge::Add), true},
    {"window-add", counts(false), true},
    {"window-multiply", counts(false, Merge::Product), true},
}};
constexpr auto kMethodNames = [] {
  std::array<std::string_view, kMethods.size()> names;
  std::ranges::transform(kMethods, names.begin(), &Method::name);
  return names;
}();
constexpr std::array<std::string_view, 5> kRetrievals = {"top", "density", "wordnet", "dense", "offset"};
constexpr std::array<std::string_view, 3> kMerges = {"add", "min", "product"};
constexpr float kMaxAlpha = 1e6F;

const Method& methodNamed(std::string_view name) {
  return kMethods[name.empty() ? 0 : positionOfName(name, kMethodNames, "method")];
}

void applyOptions(const Options& options, SparseSettings& settings) {
  settings.neighbors = options.neighbors;
  settings.alpha = options.alpha;
  if (!options.merge.empty()) {
    if (!settings.intersection)
      throw Error(errors::kInvalidArgument, "merge applies only to an intersection");
    settings.intersection = static_cast<Merge>(positionOfName(options.merge, kMerges, "merge"));
  }
  if (!options.retrieval.empty())
    settings.retrieval = static_cast<Retrieval>(positionOfName(options.retrieval, kRetrievals, "retrieval"));
  if (options.alpha && !(*options.alpha >= 0 && *options.alpha <= kMaxAlpha))
    throw Error(errors::kInvalidArgument, "alpha must be from 0 to 1000000");
}

}  // namespace

bool Engine::offers(std::string_view name) const {
  const Method& method = methodNamed(name);
  const auto* sparse = std::get_if<SparseSettings>(&method.kind);
  return (analyzer.hasParser() || !method.needsParser) &&
         (sparse == nullptr || (sparse->typed ? typed : window));
}

std::vector<std::string> Engine::methods() const {
  std::vector<std::string> names;
  for (const std::string_view name : kMethodNames) {
    if (offers(name)) names.emplace_back(name);
  }
  return names;
}

Query Engine::resolve(const Options& options) const {
  const Method& method = methodNamed(options.method);
  Query query{method.kind, {}};
  if (!options.type.empty()) query.type = phraseTypeNamed(options.type);
  if (auto* settings = std::get_if<SparseSettings>(&query.method)) {
    applyOptions(options, *settings);
    static_cast<void>(spaceFor(*settings));
  } else if (options.neighbors || options.alpha || !options.retrieval.empty() || !options.merge.empty()) {
    throw Error(errors::kInvalidArgument,
                "inference and merge options need a sparse method, such as apt-intersection");
  }
  if (method.needsParser) analyzer.requireParser();
  return query;
}

DenseRef Engine::embedByPapers(std::string_view text, const Query& query, Scratch& scratch) const {
  const DenseMethod method = std::get<DenseMethod>(query.method);
  if (method == DenseMethod::Tim || method == DenseMethod::Observed) {
    reader.readTree(text, query.type, scratch.reading);
    return method == DenseMethod::Tim ? dense.composeByTensors(scratch.reading, scratch.dense)
                                      : dense.composeObserved(scratch.reading, scratch.dense);
  }
  readTerms(text, query, scratch);
  return method == DenseMethod::Multiply ? dense.multiply(scratch.terms, scratch.dense)
                                         : dense.add(scratch.terms, scratch.dense);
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

SparseVector Engine::embedSparse(std::string_view text, const Query& query, Scratch& scratch) const {
  reader.readTree(text, query.type, scratch.reading);
  return composerFor(*query.sparse(), scratch).compose(scratch.reading);
}

}  // namespace kenning
