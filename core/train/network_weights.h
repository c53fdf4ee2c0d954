// The floating-point twin of `Network`, with its gradient.
#pragma once

#include <span>
#include <vector>

#include "text/network.h"
#include "train/matrix.h"

namespace kenning {

struct LabelledToken {
  Features features;
  uint8_t tag;
  uint8_t label;
  uint8_t head;  ///< Its own position for the root.
};

/// Sentences of one length, stored position by position, so that a recurrent step is one matrix product.
struct SentenceBatch {
  Index sentences = 0;
  std::vector<LabelledToken> tokens;  ///< `[position * sentences + sentence]`
};

/// Named views of one flat vector, which is what the optimiser sees. Gradients have the same layout.
class NetworkWeights {
 public:
  using View = Eigen::Map<Matrix>;

  struct Affine {
    View weights;
    View biases;
  };

  struct Gru {
    Affine input;
    Affine recurrent;
  };

  /// All zeros.
  explicit NetworkWeights(const NetworkShape& sizes);
  NetworkWeights(const NetworkWeights&) = delete;
  NetworkWeights& operator=(const NetworkWeights&) = delete;

  void randomize(Random& random);

  /// Adds the gradient of the batch's summed loss (tags, arcs and labels) to `gradient`, and returns the
  /// loss.
  float addGradient(const SentenceBatch& batch, float dropout, Random& random,
                    NetworkWeights& gradient) const;

  /// Writes what `Network` reads.
  void write(ContainerWriter& out) const;

 private:
  View take(Index rows, Index columns);
  Affine takeAffine(Index outputs, Index inputs);
  std::vector<Gru> takeGrus();

  Index taken_ = 0;

 public:
  NetworkShape shape;
  Vector all;
  View embeddings;
  std::vector<Gru> grus;
  Affine tags, pairParts;
  View distances, arcWeights;
  Affine labels;
};

}  // namespace kenning
