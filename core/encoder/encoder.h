// The default method: each term's rows pass through tensor layers, and the results are added up.
// docs/encoder.md gives the formulas, and train/encoder_pass.h is the floating-point twin.
#pragma once

#include "dense/vector_table.h"
#include "encoder/rows.h"
#include "encoder/term_memory.h"
#include "simd/layer.h"

namespace kenning {

class Encoder {
 public:
  static constexpr std::string_view kSection = "ENCODER";

  /// A gate looks this many terms to each side, and at the means of all that come before and after.
  static constexpr size_t kReach = 2;
  static constexpr size_t kBefore = 2 * kReach + 1;
  static constexpr size_t kAfter = kBefore + 1;
  static constexpr size_t kGateBias = kAfter + 1;
  static constexpr size_t kGateParts = kGateBias + 1;

  /// How many numbers the layers give each term, to scale its dimensions by. The first also sets its weight.
  static constexpr size_t kRoles = 16;

  static constexpr size_t kMaxLayers = 8;
  static constexpr size_t kMaxWidth = 512;  ///< Of the state, and of a layer's factors.

  // What a stored 1 stands for.
  static constexpr float kLengthUnit = 1.0F / 64;
  static constexpr float kWeightUnit = 1.0F / 16;

  /// Keeps a vector of zeros from being divided by zero.
  static constexpr float kLeastEnergy = 1e-8F;

  static float inverseRootMeanSquare(const auto& vector) {
    return 1 / std::sqrt(vector.squaredNorm() / static_cast<float>(vector.size()) + kLeastEnergy);
  }

  static float softplus(float value) {
    return std::max(value, 0.0F) + std::log1p(std::exp(-std::abs(value)));
  }

  struct TensorLayer {
    Layer factors;                ///< U above V.
    std::span<const float> gate;  ///< `kGateParts` runs of `rank` values.
    Layer output;                 ///< P
  };

  struct Workspace {
    EncoderInput input;
    std::vector<float> values;
    std::vector<int16_t> fixed;
    TermMemory memory;
  };

  /// The arguments must outlive the encoder.
  Encoder(SectionReader section, const Vocabulary& vocabulary, const VectorTable& wordVectors,
          size_t spaceDimensions);

  /// Of length 1, or zeros if there is no term. It lasts until the workspace is used again.
  DenseRef encode(const Terms& terms, Workspace& workspace) const;

  /// What `encode` adds up, before it sets the length: a column for each term.
  [[nodiscard]] Eigen::MatrixXf partsOfSum(const Terms& terms, Workspace& workspace) const;

  size_t dimensions;
  size_t stateWidth;
  size_t rank;
  RowReader rowReader;
  VectorTable keyVectors;
  std::span<const uint8_t> keyLengths;
  std::span<const int8_t> rowWeights;  ///< For each word, and then each key.
  std::span<const float> signatureLengths;
  Layer toState;
  std::vector<TensorLayer> layers;
  Layer toRoles;
  Layer toGains;
  Layer fromState;

 private:
  class Pass;

  const VectorTable* wordVectors_;
  uint64_t identity_;  // No other encoder has had it.
};

}  // namespace kenning
