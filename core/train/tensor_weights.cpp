#include "train/tensor_weights.h"

namespace kenning {
namespace {

Index padded(Index size) { return static_cast<Index>(widthFor(static_cast<size_t>(size))); }

/// Side by side, each padded to a whole width.
void writeJoined(std::initializer_list<Matrix> blocks, ContainerWriter& out) {
  Matrix joined(blocks.begin()->rows(), 0);
  for (const Matrix& block : blocks) {
    const Index first = joined.cols();
    joined.conservativeResizeLike(Matrix::Zero(joined.rows(), first + padded(block.cols())));
    joined.middleCols(first, block.cols()) = block;
  }
  writeLayer(joined, Vector::Zero(joined.rows()), out);
}

}  // namespace

TensorWeights::TensorWeights(TensorForm tensorForm, Index dimensions, Index tensorRank)
    : form(tensorForm),
      rank(tensorRank),
      identityWeight(form == TensorForm::Sliced ? 1 : 0),
      m(Matrix::Zero(dimensions, dimensions)),
      n(m),
      u(Matrix::Zero(form == TensorForm::Sliced ? dimensions * rank : rank, dimensions)),
      v(u),
      p(Matrix::Zero(dimensions, form == TensorForm::Sliced ? 0 : rank)) {}

TensorWeights::TensorWeights(const Tensor& stored)
    : TensorWeights(stored.form, static_cast<Index>(stored.dimensions), static_cast<Index>(stored.rank)) {
  identityWeight = stored.identityWeight;
  readWeights(stored.factors[0], 0, u);
  readWeights(stored.factors[1], 0, v);
  readWeights(stored.output, 0, m);
  readWeights(stored.output, padded(dimensions()), n);
  readWeights(stored.output, 2 * padded(dimensions()), p);
}

Matrix TensorWeights::apply(const MatrixView& x, const MatrixView& y) const {
  return apply(x, y, {u * x, v * y});
}

Matrix TensorWeights::apply(const MatrixView& x, const MatrixView& y, const Projections& projections) const {
  const Matrix products = projections.left.cwiseProduct(projections.right);
  Matrix z = m * x;
  z.noalias() += n * y;
  if (form == TensorForm::Shared) {
    z.noalias() += p * products;
  } else {
    z.reshaped() += Eigen::Map<const Matrix>(products.data(), rank, z.size()).colwise().sum().transpose();
    z.rowwise() += (identityWeight * x.cwiseProduct(y).colwise().sum()).eval();
  }
  return z;
}

void TensorWeights::gradientOf(const MatrixView& x, const MatrixView& y, const Projections& projections,
                               const Matrix& change, TensorWeights& gradient) const {
  Matrix productChange(u.rows(), x.cols());
  if (form == TensorForm::Shared) {
    productChange.noalias() = p.transpose() * change;
    gradient.p.noalias() = change * projections.left.cwiseProduct(projections.right).transpose();
  } else {
    Eigen::Map<Matrix>(productChange.data(), rank, change.size()).rowwise() = change.reshaped().transpose();
  }
  gradient.m.noalias() = change * x.transpose();
  gradient.n.noalias() = change * y.transpose();
  gradient.u.noalias() = productChange.cwiseProduct(projections.right) * x.transpose();
  gradient.v.noalias() = productChange.cwiseProduct(projections.left) * y.transpose();
}

TensorWeights TensorWeights::truncated(Index kept) const {
  TensorWeights cut(form, kept, rank);
  cut.identityWeight = identityWeight;
  for (const auto part :
       {&TensorWeights::m, &TensorWeights::n, &TensorWeights::u, &TensorWeights::v, &TensorWeights::p}) {
    cut.*part = (this->*part).topLeftCorner((cut.*part).rows(), (cut.*part).cols());
  }
  return cut;
}

void TensorWeights::write(ContainerWriter& out) const {
  out.value(form);
  out.number(static_cast<size_t>(rank));
  out.value(identityWeight);
  if (form == TensorForm::Sliced) {
    writeJoined({u}, out);
    writeJoined({v}, out);
    writeJoined({m, n}, out);
    return;
  }
  // Rows of U and V get length 1.4, so that no product of unit vectors leaves the fixed-point range of 2.
  const auto lengthsOf = [](const Matrix& factor) -> Vector {
    return factor.rowwise().norm().cwiseMax(1e-9F) / 1.4F;
  };
  const Vector left = lengthsOf(u);
  const Vector right = lengthsOf(v);
  writeJoined({left.cwiseInverse().asDiagonal() * u}, out);
  writeJoined({right.cwiseInverse().asDiagonal() * v}, out);
  writeJoined({m, n, p * left.cwiseProduct(right).asDiagonal()}, out);
}

}  // namespace kenning
