#include "engine.h"

namespace kenning {

Model::Model(std::string bytes) : engine_(std::make_shared<const Engine>(std::move(bytes))) {}

size_t Model::dimensions() const { return engine_->dense.dimensions; }

ModelInfo Model::info() const { return engine_->info(); }

float Model::similarity(std::string_view a, std::string_view b, const Options& options) const {
  const Query query = engine_->resolve(options);
  const Engine::Loan scratch(*engine_);
  return Scorer(*engine_, query, a, *scratch).score(b, query.type);
}

std::vector<float> Model::embed(std::string_view text, const Options& options) const {
  std::vector<float> vector(dimensions());
  embedAll({&text, 1}, vector, options);
  return vector;
}

void Model::embedAll(std::span<const std::string_view> texts, std::span<float> out,
                     const Options& options) const {
  const Query query = engine_->resolveDense(options);
  if (out.size() != texts.size() * dimensions())
    throw Error(errors::kInvalidArgument, "the output has the wrong size");
  const Engine::Loan scratch(*engine_);
  for (size_t i = 0; i < texts.size(); ++i) {
    std::copy_n(engine_->embed(texts[i], query, *scratch).data(), dimensions(), &out[i * dimensions()]);
  }
}

std::vector<Match> Model::rank(std::string_view query, std::span<const std::string_view> candidates,
                               size_t limit, const Options& options) const {
  const Query resolved = engine_->resolve(options);
  const Engine::Loan scratch(*engine_);
  Scorer scorer(*engine_, resolved, query, *scratch);
  std::vector<Scored> scores(candidates.size());
  for (uint32_t i = 0; i < scores.size(); ++i) scores[i] = {i, scorer.score(candidates[i], resolved.type)};
  keepBest(scores, limit);
  std::vector<Match> matches;
  matches.reserve(scores.size());
  for (const auto& [index, score] : scores) matches.push_back({std::string(candidates[index]), index, score});
  return matches;
}

std::vector<Neighbor> Model::neighbors(TextOrVector query, size_t limit, const Options& options,
                                       NeighborKind kind) const {
  if (limit > kMaxNeighbors) {
    throw Error(errors::kLimitExceeded,
                "at most " + std::to_string(kMaxNeighbors) + " neighbours can be listed");
  }
  return findNeighbors(*engine_, query, limit,
                       query.index() == 0 ? engine_->resolve(options) : engine_->resolveDense(options), kind);
}

std::vector<AnalyzedToken> Model::analyze(std::string_view text, const Options& options) const {
  const Engine::Loan scratch(*engine_);
  const Reading& reading = scratch->reading;
  engine_->reader.readTree(text, engine_->resolve(options).type, scratch->reading);
  const auto hasRows = [this](std::string_view form) {
    return engine_->encoder && engine_->encoder->rowReader.keys().contains(keys::ofForm(form));
  };
  std::vector<AnalyzedToken> tokens;
  for (uint32_t i = 0; i < reading.tokens.size(); ++i) {
    const Token& token = reading.tokens[i];
    const uint32_t word = reading.words[i];
    const auto type = reading.typeAt(i);
    const std::string_view lemma = word == kNone ? token.lemma : engine_->vocabulary.lemma(word);
    tokens.push_back({.text = std::string(token.sourceIn(text)),
                      .lemma = std::string(lemma.substr(0, lemma.find(' '))),
                      .tag = std::string(nameOf(token.tag)),
                      .head = static_cast<int32_t>(token.head),
                      .relation = std::string(engine_->analyzer.labelName(token)),
                      .known = word != kNone || !token.isWord() || hasRows(token.form),
                      .correction = token.corrected ? std::optional(token.form) : std::nullopt,
                      .type = type ? std::optional(std::string(shapeOf(*type).name)) : std::nullopt});
  }
  return tokens;
}

Explanation Model::explain(std::string_view a, std::optional<std::string_view> b, size_t limit,
                           const Options& options) const {
  const Query query = engine_->resolve(options);
  if (query.sparse() != nullptr) return explainFeatures(*engine_, a, b, limit, query);
  if (const auto method = std::get<DenseMethod>(query.method);
      method != DenseMethod::Auto && method != DenseMethod::Add) {
    throw Error(
        errors::kUnsupportedMethod,
        options.method + " has no parts to show. Use auto, add or a sparse method, such as apt-union");
  }
  return explainWords(*engine_, a, b, limit, query);
}

}  // namespace kenning
