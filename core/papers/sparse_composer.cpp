#include "papers/sparse_composer.h"

#include "kenning/kenning.h"

namespace kenning {
namespace {

/// Each word adds thousands of features to a union, so longer text is refused rather than left to crawl.
constexpr size_t kMaxWords = 200;

}  // namespace

struct SparseComposer::Node {
  SparseVector known;
  SparseVector spelled;  // Kept apart, since it would empty any intersection.
  bool hasKnown = false;
};

uint32_t SparseComposer::spelledWord(const Token& token) {
  return static_cast<uint32_t>(hashBytes(token.lemma)) | kSpelled;
}

bool SparseComposer::counts(const Reading& reading, uint32_t token) const {
  const uint32_t word = reading.words[token];
  const bool minor =
      vocabulary_.is(word, Vocabulary::kFunctionWord) && !vocabulary_.is(word, Vocabulary::kNegates);
  return reading.tokens[token].isWord() && (!minor || !hasContent_);
}

void SparseComposer::start(const Reading& reading) {
  hasContent_ = true;
  size_t words = 0;
  size_t kind = kPhraseTypeCount;
  for (uint32_t token = 0; token < reading.tokens.size(); ++token) {
    if (!counts(reading, token)) continue;
    ++words;
    if (const auto type = reading.typeAt(token)) kind = static_cast<size_t>(*type);
  }
  if (words > kMaxWords) {
    throw Error(errors::kLimitExceeded, "a text has " + std::to_string(words) +
                                            " content words, and the sparse methods take " +
                                            std::to_string(kMaxWords) + ". Split it, or use a dense method");
  }
  hasContent_ = words > 0;
  if (words != 2) kind = kPhraseTypeCount;
  neighborCount_ =
      settings_.neighbors.value_or(space_.defaultNeighbors[settings_.intersection ? 1 : 0][kind]);
}

bool SparseComposer::infersAfterOffset(const Reading& reading, uint32_t token) const {
  return settings_.retrieval == Retrieval::Offset && settings_.typed && reading.tokens[token].head != kNone;
}

std::vector<Scored> SparseComposer::neighborsOf(const Reading& reading, uint32_t token) {
  const uint32_t word = reading.words[token];
  if (neighborCount_ == 0) return {};
  std::vector<float> scores;
  if (infersAfterOffset(reading, token)) {
    scores = space_.scoreAll(offset(space_.vectorOf(word, sum_), activeVoice(reading.tokens[token].relation)),
                             sum_);
  } else if (settings_.retrieval == Retrieval::Dense) {
    scores = dense_(word, space_.rows());
  } else if (settings_.retrieval == Retrieval::WordNet) {
    return space_.synonyms.first(word, neighborCount_);
  } else {
    const size_t window = settings_.retrieval == Retrieval::Density ? space_.densityWindows[word] : kNoLimit;
    return space_.nearest.first(word, std::min(neighborCount_, window));
  }
  for (uint32_t other = 0; other < scores.size(); ++other) {
    if (other == word || !space_.has(other)) scores[other] = 0;
  }
  return withEqualWeights(bestOf(scores, neighborCount_, 0), neighborCount_);
}

SparseComposer::Node SparseComposer::leaf(const Reading& reading, uint32_t token) {
  Node node;
  const uint32_t word = reading.words[token];
  if (!counts(reading, token)) return node;
  if (!space_.has(word)) {
    node.spelled = {{featureKey({}, spelledWord(reading.tokens[token])), 1}};
    return node;
  }
  node.hasKnown = true;
  const std::vector<Scored> neighbors =
      infersAfterOffset(reading, token) ? std::vector<Scored>() : neighborsOf(reading, token);
  // Algorithm 1 scales a word by its number of neighbours. Undoing that keeps a word with a short list in
  // balance.
  const float scale = 1 / static_cast<float>(std::max<size_t>(1, neighbors.size()));
  infer(word, neighbors, settings_.alpha,
        [&](uint32_t id, float weight) { space_.add(sum_, id, weight * scale); });
  node.known = space_.take(sum_);
  return node;
}

void SparseComposer::attach(Node dependent, bool sameSentence, Node& head) const {
  head.spelled = unite(head.spelled, dependent.spelled);
  if (!dependent.hasKnown) return;
  if (!std::exchange(head.hasKnown, true)) {
    head.known = std::move(dependent.known);
  } else if (settings_.intersection && sameSentence) {
    head.known = intersect(head.known, dependent.known, *settings_.intersection);
    if (settings_.intersection == Merge::Product) normalize(head.known);
  } else {
    head.known = unite(head.known, dependent.known);
  }
}

SparseVector SparseComposer::compose(const Reading& reading) {
  start(reading);
  std::vector<Node> open(1);
  foldTrees(
      reading, [&](uint32_t token, size_t) { open.push_back(leaf(reading, token)); },
      [&](uint32_t token, size_t depth) {
        Node node = std::move(open.back());
        open.pop_back();
        if (settings_.typed && depth > 1)
          node.known = offset(node.known, activeVoice(reading.tokens[token].relation));
        if (infersAfterOffset(reading, token) && counts(reading, token) && space_.has(reading.words[token])) {
          const std::vector<Scored> neighbors = neighborsOf(reading, token);
          for (const Scored& neighbor : neighbors) {
            space_.add(sum_, neighbor.id,
                       1 / std::max(1e-6F, settings_.alpha.value_or(static_cast<float>(neighbors.size()))));
          }
          node.known = unite(node.known, space_.take(sum_));
        }
        attach(std::move(node), depth > 1, open.back());
      });
  // The spelled words count as much as all the others, however those were weighted.
  Node& total = open[0];
  normalize(total.known);
  if (total.spelled.empty()) return std::move(total.known);
  normalize(total.spelled);
  SparseVector whole = unite(total.known, total.spelled);
  normalize(whole);
  return whole;
}

void SparseComposer::forEachContribution(const Reading& reading,
                                         const std::function<void(const Contribution&)>& visit) {
  start(reading);
  const Tokens& tokens = reading.tokens;
  for (uint32_t token = 0; token < tokens.size(); ++token) {
    if (!counts(reading, token) || !space_.has(reading.words[token])) continue;
    for (const Scored& neighbor : neighborsOf(reading, token)) {
      Contribution contribution{neighbor.id, space_.vectorOf(neighbor.id, sum_)};
      uint32_t at = infersAfterOffset(reading, token) ? tokens[token].head : token;
      for (; settings_.typed && tokens[at].head != kNone; at = tokens[at].head) {
        contribution.vector = offset(contribution.vector, activeVoice(tokens[at].relation));
      }
      visit(contribution);
    }
  }
}

}  // namespace kenning
