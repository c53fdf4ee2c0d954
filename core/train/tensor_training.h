#pragma once

#include <span>

#include "train/tensor_weights.h"

namespace kenning {

enum class TensorLoss : uint8_t {
  Squared,      ///< Equation 6.
  Contrastive,  ///< Each phrase's z must pick out its own vector from a batch's.
};

struct TensorSettings {
  TensorForm form = TensorForm::Shared;
  TensorLoss loss = TensorLoss::Contrastive;
  uint32_t rank = 32;
  uint32_t epochs = 30;
  float rate = 0.002F;
  float penalty = 0.01F;
  float temperature = 0.3F;
  bool identityTerm =
      true;  ///< Whether the published trainer adds x.y to each component, as equation 5 does.
  float vectorLength =
      1;  ///< Vectors have this length while training. The paper's rate assumes several units.
};

/// A phrase: the columns of its dependent, its head and its own vector.
struct Triple {
  uint32_t dependent, head, phrase;
  float weight = 1;
};

struct TensorData {
  const Matrix& vectors;  ///< Of length 1.
  std::span<const Triple> training;
  std::span<const Triple> heldOut;
};

/// Equation 7: one triple at a time, with a rate that falls 1% after each pass. Throws if it diverges.
TensorWeights trainTensorAsPublished(const TensorData& data, const TensorSettings& settings, Random& random);

/// Starts M and N in closed form, takes Adam steps on mini-batches, and stops when the held-out loss stops
/// falling. Throws if it diverges.
TensorWeights trainTensor(const TensorData& data, const TensorSettings& settings, Random& random);

/// Composes the triples' words. Ux and Vy are computed once for each distinct word in a batch.
Matrix composeAll(const TensorWeights& weights, const Matrix& vectors, std::span<const Triple> triples);

struct TensorFit {
  float squaredError = 0;
  float cosine = 0;
  float reciprocalRank = 0;  ///< The mean of 1 / the rank of the true vector among `rivals`.
};

TensorFit measureFit(Matrix composed, const Matrix& vectors, std::span<const Triple> triples,
                     const MatrixView& rivals);

/// The columns that one member of each triple names.
Matrix gather(const Matrix& vectors, std::span<const Triple> triples, uint32_t Triple::* member);

}  // namespace kenning
