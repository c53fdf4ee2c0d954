// The features behind a sparse score, and where each came from.
#include "engine.h"

namespace kenning {
namespace {

std::string wordText(uint32_t word, const Engine& engine, const Reading& reading) {
  if ((word & SparseComposer::kSpelled) == 0) return std::string(engine.vocabulary.lemma(word));
  const auto token = std::ranges::find(reading.tokens, word, SparseComposer::spelledWord);
  return token == reading.tokens.end() ? "" : token->lemma;
}

/// Marks the features that this text would lack without inference, each with the neighbour that gave most.
void traceInference(const Engine& engine, std::string_view text, Query query,
                    std::span<const FeatureKey> keys, std::vector<Feature>& features, Scratch& scratch) {
  const SparseSettings settings = *query.sparse();
  std::get<SparseSettings>(query.method).neighbors = 0;
  const SparseVector observed = engine.embedSparse(text, query, scratch);
  ankerl::unordered_dense::map<FeatureKey, Scored> strongest;
  for (const FeatureKey key : keys) {
    if (weightOf(observed, key) == 0) strongest[key] = {kNone, 0};
  }
  engine.composerFor(settings, scratch).forEachContribution(scratch.reading, [&](const auto& contribution) {
    for (const auto& [key, weight] : contribution.vector) {
      const auto found = strongest.find(key);
      if (found != strongest.end() && weight > found->second.score)
        found->second = {contribution.neighbor, weight};
    }
  });
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto found = strongest.find(keys[i]);
    if (found == strongest.end() || found->second.id == kNone) continue;
    features[i].inferred = true;
    const std::string_view neighbor = engine.vocabulary.lemma(found->second.id);
    if (features[i].from.empty() || features[i].from[0] != neighbor) features[i].from.emplace_back(neighbor);
  }
}

}  // namespace

Explanation explainFeatures(const Engine& engine, std::string_view a, std::optional<std::string_view> b,
                            size_t limit, const Query& query) {
  const Engine::Loan scratch(engine);
  const SparseVector first = engine.embedSparse(a, query, *scratch);
  const SparseVector shared =
      intersect(first, b ? engine.embedSparse(*b, query, *scratch) : first, Merge::Product);
  std::vector<Scored> shares(shared.size());
  double total = 0;
  for (uint32_t i = 0; i < shares.size(); ++i) {
    shares[i] = {i, shared[i].weight};
    total += shared[i].weight;
  }
  keepBest(shares, limit);

  Explanation explanation{
      std::min(1.0F, static_cast<float>(total)), {}, 0, static_cast<uint32_t>(shared.size())};
  std::vector<FeatureKey> keys;
  for (const auto& [id, share] : shares) {
    const FeatureKey key = keys.emplace_back(shared[id].key);
    const std::string word = wordText(wordOf(key), engine, scratch->reading);
    const bool spelled = (wordOf(key) & SparseComposer::kSpelled) != 0;
    const std::string description = spelled                 ? "has the word " + word
                                    : query.sparse()->typed ? pathOf(key).describe(word)
                                                            : "occurs near " + word;
    explanation.features.push_back({pathOf(key).text(), word, description, share, false, {}, {}, {}});
    total -= share;
  }
  if (shares.size() < shared.size()) explanation.rest = static_cast<float>(total);
  traceInference(engine, a, query, keys, explanation.features, *scratch);
  if (b) traceInference(engine, *b, query, keys, explanation.features, *scratch);
  return explanation;
}

}  // namespace kenning
