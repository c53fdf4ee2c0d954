// The tagger and parser's neural network: summed embeddings, bidirectional GRU layers, then a score for each
// tag and, from one hidden layer over each pair of tokens, for each arc and its label.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "simd/layer.h"
#include "text/features.h"

namespace kenning {

struct NetworkShape {
  uint32_t rows = 0;  ///< Of the embedding table.
  uint32_t embedding = 64;
  uint32_t hidden = 64;  ///< In each direction.
  uint32_t layers = 2;
  uint32_t pair = 96;
  uint32_t tags = 0;
  uint32_t labels = 0;
};

inline constexpr size_t kDistanceBuckets = 22;

/// A dependent that is its own head stands for the root, in bucket 0.
constexpr size_t distanceBucket(size_t dependent, size_t head) {
  constexpr std::array<uint8_t, 21> kByLength = {0, 1, 2, 3, 4, 5, 6, 7, 7, 8, 8,
                                                 8, 8, 9, 9, 9, 9, 9, 9, 9, 10};
  const size_t length = head > dependent ? head - dependent : dependent - head;
  return kByLength[std::min(length, kByLength.size() - 1)] + (head > dependent ? 11 : 0);
}

class Network {
 public:
  /// Activations of one sentence. Reusing it avoids allocation.
  struct State {
    size_t length = 0;
    std::vector<int16_t> input, output, pairParts, pairHidden;
    std::vector<float> gates, recurrent, hidden, tagScores, labelScores;
  };

  /// What the integer 1 stands for in the pair layer.
  static constexpr float kPairUnit = 1.0F / 256;

  Network() = default;
  explicit Network(SectionReader& section);

  [[nodiscard]] const NetworkShape& shape() const { return shape_; }

  void encode(std::span<const Features> sentence, State& state) const;
  [[nodiscard]] std::span<const float> tagScores(const State& state, size_t token) const;

  /// Fills `scores[dependent * length + head]`. The diagonal scores a token as the root.
  void scoreArcs(const State& state, std::vector<int32_t>& scores) const;

  /// Scores the labels of the arcs to `heads`, for `labelScores`. The root has no arc, and is not counted.
  void scoreLabels(std::span<const uint32_t> heads, State& state) const;
  [[nodiscard]] std::span<const float> labelScores(const State& state, size_t arc) const;

 private:
  struct Gru {
    Layer input;
    Layer recurrent;
  };

  void embed(std::span<const Features> sentence, State& state) const;
  void runGru(const Gru& gru, bool backwards, float inputUnit, State& state) const;
  template <class Visit>
  void visitPairLayer(const State& state, size_t dependent, size_t head, const Visit& visit) const;

  NetworkShape shape_;
  std::span<const int8_t> embeddings_;
  float embeddingUnit_ = 0;
  std::vector<Gru> grus_;  // Forwards then backwards, for each layer.
  Layer tags_;
  Layer pairParts_;  // A token's part as a dependent, then as a head.
  std::span<const int16_t> distances_;
  std::span<const int16_t> arcWeights_;
  Layer labels_;
};

}  // namespace kenning
