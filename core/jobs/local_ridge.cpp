#include "jobs/local_ridge.h"

namespace kenning {
namespace {

using Eigen::Index;

constexpr size_t kNearestExamples = 32;
constexpr float kPenalty = 0.3F;

/// Of the cosine of two texts' words, against 1 for that of their vectors.
constexpr float kWeightOfWords = 0.4F;

/// The kernel is mostly the square of the likeness, so that near examples count far more than middling ones.
constexpr float kShareOfSquare = 0.75F;

float kernelOf(float cosine, float overlap) {
  const float likeness = (cosine + kWeightOfWords * overlap) / (1 + kWeightOfWords);
  return likeness * std::lerp(1.0F, likeness, kShareOfSquare);
}

/// Solves for a positive definite matrix, by conjugate gradients.
Eigen::VectorXf solve(const Eigen::MatrixXf& matrix, Eigen::VectorXf residual) {
  constexpr float kSquaredTolerance = 1e-8F;
  Eigen::VectorXf solution = Eigen::VectorXf::Zero(residual.size());
  Eigen::VectorXf direction = residual;
  Eigen::VectorXf product;
  for (Index step = 0; step < residual.size() && residual.squaredNorm() > kSquaredTolerance; ++step) {
    const float energy = residual.squaredNorm();
    product.noalias() = matrix.transpose() * direction;
    const float length = energy / std::max(direction.dot(product), kPenalty * direction.squaredNorm() / 2);
    solution += length * direction;
    residual -= length * product;
    direction = residual + residual.squaredNorm() / energy * direction;
  }
  return solution;
}

}  // namespace

/// Adds the products of this text's weights with those of the texts before it, and with its own.
void LocalRidge::addWords(uint32_t text, std::span<const Scored> words, Eigen::MatrixXf& overlaps) {
  for (const auto [key, weight] : words) {
    uint32_t& last = lastUseOf_.try_emplace(key, kNone).first->second;
    if (last != kNone && uses_[last].text == text) continue;
    uses_.push_back({text, weight, last});
    last = static_cast<uint32_t>(uses_.size() - 1);
    for (uint32_t use = last; use != kNone; use = uses_[use].next)
      overlaps(uses_[use].text, text) += weight * uses_[use].weight;
  }
}

std::vector<Scored> LocalRidge::weightsFor(std::string_view text,
                                           const std::function<bool(uint32_t)>& allows) {
  std::vector<Scored> nearest = finder_.find(text, kNearestExamples, allows);
  if (nearest.empty()) return nearest;
  const LetterIndex& letters = examples_.set.letters;
  // The forms of a word count as one. Other words follow the model's in number.
  const auto keyOf = [&](uint32_t lemma, uint32_t word) {
    return lemma != kNone ? lemma : letters.engine().vocabulary.size() + word;
  };
  const auto count = static_cast<uint32_t>(nearest.size());
  Eigen::MatrixXf overlaps = Eigen::MatrixXf::Zero(count + 1, count + 1);
  lastUseOf_.clear();
  uses_.clear();
  std::vector<Scored> words;
  for (uint32_t at = 0; at < count; ++at, words.clear()) {
    for (const LetterIndex::Use use : letters.wordsOf(nearest[at].id))
      words.push_back(
          {keyOf(letters.dictionary().lemma(use.word), use.word), std::sqrt(letters.weightOf(use.word))});
    addWords(at, words, overlaps);
  }
  for (const LetterQuery::Slot& slot : finder_.letters().slots()) {
    const uint32_t word = letters.dictionary().find(finder_.letters().words()[slot.typed].form);
    words.push_back({keyOf(slot.lemma, word != kNone ? word : letters.dictionary().size() + slot.typed),
                     std::sqrt(letters.weightOf(slot.holders, slot.lemma))});
  }
  addWords(count, words, overlaps);

  const auto overlapOf = [&overlaps](uint32_t a, uint32_t b) {
    return overlaps(a, b) / std::sqrt(std::max(overlaps(a, a) * overlaps(b, b), Encoder::kLeastEnergy));
  };
  const VectorStore& vectors = examples_.set.vectors;
  Eigen::MatrixXf kernel(count, count);
  Eigen::VectorXf withText(count);
  for (uint32_t b = 0; b < count; ++b) {
    for (uint32_t a = 0; a < b; ++a)
      kernel(a, b) = kernel(b, a) = kernelOf(vectors.cosine(nearest[a].id, nearest[b].id), overlapOf(a, b));
    kernel(b, b) = 1 + kPenalty;
    withText[b] = kernelOf(vectors.cosine(finder_.probe(), nearest[b].id), overlapOf(b, count));
  }
  const Eigen::VectorXf weights = solve(kernel, withText);
  for (uint32_t at = 0; at < count; ++at) nearest[at].score = weights[at];
  return nearest;
}

}  // namespace kenning
