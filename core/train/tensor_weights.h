// The floating-point twin of `Tensor`, with its gradient.
#pragma once

#include "papers/tensor.h"
#include "train/matrix.h"

namespace kenning {

struct TensorWeights {
  /// All zeros.
  TensorWeights(TensorForm tensorForm, Index dimensions, Index tensorRank);
  explicit TensorWeights(const Tensor& stored);

  [[nodiscard]] Index dimensions() const { return m.rows(); }
  [[nodiscard]] std::array<Matrix*, 5> parts() { return {&m, &n, &u, &v, &p}; }

  /// Ux and Vy for each column, which the gradient needs again.
  struct Projections {
    Matrix left, right;
  };

  /// z for each column of `x` and `y`: equation 5.
  [[nodiscard]] Matrix apply(const MatrixView& x, const MatrixView& y) const;
  [[nodiscard]] Matrix apply(const MatrixView& x, const MatrixView& y, const Projections& projections) const;

  /// The gradient of a loss whose gradient with respect to z is `change`: equation 8.
  void gradientOf(const MatrixView& x, const MatrixView& y, const Projections& projections,
                  const Matrix& change, TensorWeights& gradient) const;

  /// The same function of vectors cut to their first dimensions.
  [[nodiscard]] TensorWeights truncated(Index kept) const;

  /// Writes what `Tensor` reads.
  void write(ContainerWriter& out) const;

  TensorForm form;
  Index rank;
  float identityWeight;
  Matrix m, n;
  Matrix u, v;  ///< In the sliced form, rows `i * rank` and on are U_i and V_i.
  Matrix p;     ///< Empty in the sliced form.
};

}  // namespace kenning
