#include "train/matrix.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <cmath>
#include <numbers>

namespace kenning {
namespace {

Matrix exactAxes(const MatrixView& vectors, Index count) {
  Matrix energy = Matrix::Zero(vectors.rows(), vectors.rows());
  energy.selfadjointView<Eigen::Lower>().rankUpdate(vectors);
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(energy);
  Matrix axes = Matrix::Zero(count, vectors.rows());
  const Index found = std::min(count, vectors.rows());
  axes.topRows(found) = solver.eigenvectors().rightCols(found).rowwise().reverse().transpose();
  return axes;
}

/// Orthonormal columns that nearly span the strongest axes, by subspace iteration.
Matrix strongSubspace(const MatrixView& vectors, Index size) {
  constexpr int kPasses = 3;
  Random random(1);
  Matrix basis = randomMatrix(vectors.rows(), size, 1, random);
  for (int pass = 0; pass < kPasses; ++pass) {
    const Eigen::HouseholderQR<Matrix> factors(vectors * (vectors.transpose() * basis));
    basis = factors.householderQ() * Matrix::Identity(vectors.rows(), size);
  }
  return basis;
}

}  // namespace

Matrix randomMatrix(Index rows, Index columns, float deviation, Random& random) {
  const float width = 2 * std::numbers::sqrt3_v<float> * deviation;
  return Matrix::NullaryExpr(rows, columns, [&] { return (random.uniform() - 0.5F) * width; });
}

void normalizeColumns(Eigen::Ref<Matrix> vectors) {
  for (auto column : vectors.colwise()) column.normalize();
}

Matrix principalAxes(const MatrixView& vectors, Index count) {
  // The exact answer costs the cube of the width, which for the widest vectors is many minutes.
  constexpr Index kWidestSolvedExactly = 1024;
  if (vectors.rows() <= std::max(kWidestSolvedExactly, 2 * count)) return exactAxes(vectors, count);
  const Matrix basis = strongSubspace(vectors, 2 * count);
  return exactAxes(basis.transpose() * vectors, count) * basis.transpose();
}

Matrix fitLinearMap(const MatrixView& from, const MatrixView& to, float penalty) {
  Matrix gram = from * from.transpose();
  gram.diagonal().array() += penalty;
  const Matrix cross = from * to.transpose();
  return gram.ldlt().solve(cross).transpose();
}

Clusters cluster(const Matrix& points, Index count, Random& random) {
  constexpr int kRounds = 12;
  const auto anyPoint = [&] { return points.col(random.below(static_cast<uint64_t>(points.cols()))); };
  Clusters clusters{Matrix(points.rows(), count), std::vector<uint8_t>(static_cast<size_t>(points.cols()))};
  for (auto centre : clusters.centres.colwise()) centre = anyPoint();
  for (int round = 1; round <= kRounds; ++round) {
    Matrix nearness = clusters.centres.transpose() * points;
    nearness.colwise() -= clusters.centres.colwise().squaredNorm().transpose() / 2;
    Vector members = Vector::Zero(count);
    clusters.centres.setZero();
    for (Index point = 0; point < points.cols(); ++point) {
      Index best = 0;
      nearness.col(point).maxCoeff(&best);
      clusters.of[static_cast<size_t>(point)] = static_cast<uint8_t>(best);
      clusters.centres.col(best) += points.col(point);
      ++members[best];
    }
    for (Index i = 0; i < count; ++i) {
      clusters.centres.col(i) =
          members[i] > 0 ? Vector(clusters.centres.col(i) / members[i]) : Vector(anyPoint());
    }
  }
  return clusters;
}

float softmaxGradient(Eigen::Ref<Vector> scores, Index target) {
  // The floor keeps later products clear of subnormal numbers, which are slow.
  scores = (scores.array() - scores.maxCoeff()).max(-30.0F).exp();
  scores /= scores.sum();
  const float loss = -std::log(scores[target]);
  scores[target] -= 1;
  return loss;
}

void writeLayer(const MatrixView& weights, const Vector& biases, ContainerWriter& out) {
  const Vector scales = (weights.cwiseAbs().rowwise().maxCoeff() / INT8_MAX).cwiseMax(1e-20F);
  const Eigen::Matrix<int8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> rounded =
      (weights.array().colwise() / scales.array()).round().cast<int8_t>();
  out.array(rounded);
  out.array(scales);
  out.array(biases);
}

void readWeights(const Layer& layer, Index firstInput, Matrix& out) {
  for (Index column = 0; column < out.cols(); ++column) {
    for (Index row = 0; row < out.rows(); ++row)
      out(row, column) = layer.weight(static_cast<size_t>(row), static_cast<size_t>(firstInput + column));
  }
}

void writeMatrix(const Matrix& matrix, ContainerWriter& out) {
  out.number(static_cast<size_t>(matrix.rows()));
  out.number(static_cast<size_t>(matrix.cols()));
  out.array(matrix);
}

Matrix readMatrix(SectionReader& section) {
  const auto rows = section.value<uint32_t>();
  const auto columns = section.value<uint32_t>();
  return Eigen::Map<const Matrix>(section.array<float>(uint64_t{rows} * columns).data(), rows, columns);
}

void Adam::step(Eigen::Ref<Vector> parameters, const Eigen::Ref<const Vector>& gradient, float rate,
                float decay) {
  constexpr float kMeanMemory = 0.9F;
  constexpr float kVarianceMemory = 0.98F;
  constexpr float kTiny = 1e-18F;  // Keeps the moments of unused parameters from becoming subnormal.
  ++steps_;
  mean_.array() = kMeanMemory * mean_.array() + (1 - kMeanMemory) * gradient.array() + kTiny;
  variance_.array() =
      kVarianceMemory * variance_.array() + (1 - kVarianceMemory) * gradient.array().square() + kTiny;
  const float correction =
      std::sqrt(1 - std::pow(kVarianceMemory, steps_)) / (1 - std::pow(kMeanMemory, steps_));
  parameters.array() = parameters.array() * (1 - rate * decay) -
                       rate * correction * mean_.array() / (variance_.array().sqrt() + 1e-8F);
}

void Adam::write(ContainerWriter& out) const {
  out.value(steps_);
  for (const Vector* moment : {&mean_, &variance_}) writeMatrix(*moment, out);
}

void Adam::read(SectionReader& section) {
  steps_ = section.value<float>();
  for (Vector* moment : {&mean_, &variance_}) *moment = readMatrix(section);
}

}  // namespace kenning
