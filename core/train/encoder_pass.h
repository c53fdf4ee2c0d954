// The floating-point twin of `Encoder`, with its gradient.
#pragma once

#include "train/encoder_weights.h"

namespace kenning {

/// A text's terms in an `EncoderInput`.
struct TermRange {
  uint32_t begin, end;
};

/// A gradient for the few rows that a batch reads.
class RowGradients {
 public:
  RowGradients(Index dimensions, Index rows);

  void add(uint32_t row, const Eigen::Ref<const Vector>& vector, float weight);
  void clear();

  [[nodiscard]] std::span<const uint32_t> rows() const { return rows_; }
  [[nodiscard]] bool has(uint32_t row) const { return places_[row] != kNone; }
  [[nodiscard]] auto vector(uint32_t row) const { return vectors_.col(places_[row]); }
  [[nodiscard]] float weight(uint32_t row) const { return weights_[places_[row]]; }

 private:
  std::vector<uint32_t> places_;
  std::vector<uint32_t> rows_;
  Matrix vectors_;
  std::vector<float> weights_;
};

/// Encodes some texts, and keeps what their gradient needs. The arguments must outlive it.
class EncoderPass {
 public:
  EncoderPass(const EncoderWeights& weights, const RowTable& rows, const EncoderInput& input,
              std::span<const TermRange> texts);

  /// A column for each text, of length 1, or zeros for one with no term.
  [[nodiscard]] const Matrix& vectors() const { return vectors_; }

  /// Adds the gradient of a loss whose gradient with respect to `vectors()` is `change`.
  void addGradient(Matrix change, EncoderWeights& gradient, RowGradients& rowGradients) const;

 private:
  /// Neighbouring columns: a text's, or a window's.
  struct Run {
    Index first, count;
  };

  /// Columns scaled to unit mean square.
  struct Normal {
    Normal() = default;
    explicit Normal(Matrix raw);

    /// From the gradient with respect to `values` to that with respect to the raw columns.
    void passBack(Matrix& change) const;

    Matrix values;
    Vector scales;
  };

  struct LayerValues {
    Normal state;
    Matrix factors, before, after, gates, products;
  };

  Matrix lookUp(const RowTable& rows);
  void applyGates(const Matrix& gate, LayerValues& values) const;

  /// From the gradient with respect to a layer's products to that with respect to its factors.
  Matrix passBackGates(const Matrix& gate, const LayerValues& values, const Matrix& change,
                       Matrix& gateGradient) const;

  const EncoderWeights& weights_;
  const EncoderInput& input_;
  std::vector<uint32_t> terms_;
  std::vector<Run> texts_;
  std::vector<Run> windows_;
  Normal rows_;
  std::vector<LayerValues> layers_;
  Normal state_;
  Matrix roles_, gains_, totalStates_, vectors_;
  Vector rawWeights_, termWeights_, inverseLengths_;
};

}  // namespace kenning
