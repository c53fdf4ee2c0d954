// A text's vector is a sum over its words, so a cosine is a sum over pairs of words.
#include "engine.h"

namespace kenning {
namespace {

struct Parts {
  std::vector<std::string> words;
  Eigen::MatrixXf vectors;  ///< They add up to the text's vector.
};

Parts partsOf(const Engine& engine, std::string_view text, const Query& query, Scratch& scratch) {
  engine.readTerms(text, query, scratch);
  if (scratch.terms.size() > kMaxExplainedWords) {
    throw Error(errors::kLimitExceeded, "explain takes at most " + std::to_string(kMaxExplainedWords) +
                                            " words in a text. Explain a part of it");
  }
  Parts parts;
  for (const Term& term : scratch.terms) parts.words.emplace_back(term.sourceIn(text));
  parts.vectors = engine.encoder && engine.usesEncoder(query)
                      ? engine.encoder->partsOfSum(scratch.terms, scratch.encoder)
                      : engine.dense.partsOfSum(scratch.terms);
  const float scale = 1 / parts.vectors.rowwise().sum().norm();
  if (std::isfinite(scale) && parts.vectors.allFinite()) {
    parts.vectors *= scale;
  } else {
    parts.vectors.setZero();
  }
  return parts;
}

}  // namespace

Explanation explainWords(const Engine& engine, std::string_view a, std::optional<std::string_view> b,
                         size_t limit, const Query& query) {
  const Engine::Loan scratch(engine);
  const Parts first = partsOf(engine, a, query, *scratch);
  // Alone, each of a text's words is set against the whole of it.
  const Parts second = b ? partsOf(engine, *b, query, *scratch) : Parts{{}, first.vectors.rowwise().sum()};
  std::vector<Scored> shares;
  for (const auto& left : first.vectors.colwise()) {
    for (const auto& right : second.vectors.colwise())
      shares.push_back({static_cast<uint32_t>(shares.size()), left.dot(right)});
  }
  const auto count = static_cast<uint32_t>(shares.size());
  keepBest(shares, limit);

  Explanation explanation{Scorer(engine, query, a, *scratch).score(b.value_or(a), query.type), {}, 0, count};
  double shown = 0;
  for (const auto& [pair, share] : shares) {
    const auto columns = static_cast<uint32_t>(second.vectors.cols());
    Feature& feature = explanation.features.emplace_back();
    feature.words = {first.words[pair / columns]};
    feature.positions = {pair / columns};
    if (b) feature.words.push_back(second.words[feature.positions.emplace_back(pair % columns)]);
    feature.word = feature.words.back();
    feature.description = b ? feature.words[0] + " with " + feature.word : "has the word " + feature.word;
    feature.share = share;
    shown += share;
  }
  if (shares.size() < count) explanation.rest = static_cast<float>(explanation.score - shown);
  return explanation;
}

}  // namespace kenning
