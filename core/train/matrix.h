// Linear algebra that the trainers share.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "format/container.h"
#include "random.h"
#include "simd/layer.h"

namespace kenning {

/// Wherever a matrix holds many vectors, each is a column.
using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;
using MatrixView = Eigen::Ref<const Matrix>;
using Index = Eigen::Index;

Matrix randomMatrix(Index rows, Index columns, float deviation, Random& random);

/// Scales each column to length 1, leaving columns of zeros.
void normalizeColumns(Eigen::Ref<Matrix> vectors);

/// The `count` directions, as rows, along which `vectors` have most of their energy, the strongest first.
/// Rows past the vectors' own dimensions are zero.
Matrix principalAxes(const MatrixView& vectors, Index count);

/// The map W that minimises |W from - to|^2 + penalty |W|^2.
Matrix fitLinearMap(const MatrixView& from, const MatrixView& to, float penalty);

struct Clusters {
  Matrix centres;
  std::vector<uint8_t> of;
};

/// Lloyd's k-means, for at most 256 clusters.
Clusters cluster(const Matrix& points, Index count, Random& random);

/// Turns scores into probabilities, less 1 at `target`: the gradient of the cross-entropy, which is returned.
float softmaxGradient(Eigen::Ref<Vector> scores, Index target);

/// Writes an affine map in the form that `Layer` reads, with weights rounded to 8 bits.
void writeLayer(const MatrixView& weights, const Vector& biases, ContainerWriter& out);

/// Fills `out` with a stored layer's weights, from this input on.
void readWeights(const Layer& layer, Index firstInput, Matrix& out);

void writeMatrix(const Matrix& matrix, ContainerWriter& out);
Matrix readMatrix(SectionReader& section);

/// Adam (Kingma and Ba 2015), with decoupled weight decay.
class Adam {
 public:
  explicit Adam(Index size) : mean_(Vector::Zero(size)), variance_(Vector::Zero(size)) {}

  void step(Eigen::Ref<Vector> parameters, const Eigen::Ref<const Vector>& gradient, float rate,
            float decay = 0);

  void write(ContainerWriter& out) const;
  void read(SectionReader& section);

 private:
  Vector mean_;
  Vector variance_;
  float steps_ = 0;
};

}  // namespace kenning
