// An encoder's weights in floating point. docs/encoder.md names them.
#pragma once

#include "encoder/encoder.h"
#include "train/matrix.h"

namespace kenning {

struct EncoderShape {
  uint32_t dimensions = 256;
  uint32_t state = 96;
  uint32_t rank = 64;
  uint32_t layers = 2;
};

/// All but the rows.
struct EncoderWeights {
  /// An affine map. Its biases are a matrix of one column, so that all parts have one type.
  struct Map {
    Matrix weights, biases;

    [[nodiscard]] Matrix operator()(const MatrixView& in) const {
      return (weights * in).colwise() + biases.col(0);
    }
  };

  struct TensorLayer {
    Map factors;
    Matrix gate;  ///< A column for each of `Encoder::kGateParts`.
    Map output;
  };

  /// All zeros.
  explicit EncoderWeights(const EncoderShape& shape = {0, 0, 0, 0});
  explicit EncoderWeights(const Encoder& stored);

  /// Weights with which a text's vector is the weighted sum of its terms' rows, and every part has a
  /// gradient.
  static EncoderWeights start(const EncoderShape& shape, Random& random);

  [[nodiscard]] EncoderShape shape() const;
  [[nodiscard]] std::vector<Matrix*> parts();

  /// Writes the fields of the encoder's section that follow its rows.
  void write(ContainerWriter& out) const;

  Matrix signatureLengths;
  Map toState;
  std::vector<TensorLayer> layers;
  Map toRoles;
  Map toGains;
  Matrix fromState;
};

/// The words' rows, which have length 1, and then the keys'.
struct RowTable {
  Matrix vectors;
  Vector weights;
  Index words = 0;
};

}  // namespace kenning
