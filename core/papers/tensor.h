// The tensor indexing model (Zhao, Liu and Sun 2015): z = Wxy + Mx + Ny, for a dependent x and a head y.
#pragma once

#include <vector>

#include "dense/vector.h"
#include "format/string_table.h"
#include "simd/layer.h"

namespace kenning {

/// Both forms start from the products g = Ux * Vy, taken element by element.
enum class TensorForm : uint32_t {
  Shared,  ///< Wxy = Pg: all slices share `rank` factors.
  Sliced,  ///< Slice i adds up its own `rank` products, and x.y: the paper's equation 5.
};

class Tensor {
 public:
  /// A vector of length 1, and the word that it is, or `kNone` if it is composed.
  struct Operand {
    DenseRef vector;
    uint32_t word;
  };

  struct Workspace {
    struct Projection {
      const Layer* layer = nullptr;
      uint32_t word = kNone;
      std::vector<float> values;
    };

    std::vector<int16_t> input;
    std::vector<float> products;
    std::array<std::vector<Projection>, 2> recent;  ///< Ux and Vy of words seen lately.
  };

  Tensor(SectionReader& section, size_t tensorDimensions);

  /// Writes z with length 1. `out` may be one of the operands.
  void apply(const Operand& dependent, const Operand& head, Workspace& workspace, DenseRef out) const;

  size_t dimensions;  ///< The first so many of the space's.
  TensorForm form;
  size_t rank;
  float identityWeight;          ///< Of x.y in the sliced form.
  std::array<Layer, 2> factors;  ///< U and V.
  Layer output;                  ///< [M N P], or [M N] for the sliced form.

 private:
  const float* project(size_t side, uint32_t word, const int16_t* input, Workspace& workspace) const;
};

}  // namespace kenning
