// Dense vectors for words and phrases, and their composition. docs/methods.md gives the formulas.
#pragma once

#include <optional>

#include "dense/tensor.h"
#include "dense/vector_table.h"
#include "words/phrase_list.h"
#include "words/reading.h"

namespace kenning {

enum class DenseMethod : uint8_t { Auto, Tim, Add, Multiply, Observed };

/// The stored settings of composition. Angles are in radians.
struct Blend {
  std::array<float, kPhraseTypeCount> tensor{};  ///< In `auto`, against 1 for the sum.
  float observed = 0;                            ///< In `auto`, for a fully trusted phrase vector.
  float unknownWeight = 1;
  float negationAngle = 0;
  float particleAngle = 0;
  float prepositionAngle = 0;
  std::array<float, kPhraseTypeCount> roleAngle{};  ///< In `auto`: marks a dependent with its type.
};

class DenseSpace {
 public:
  static constexpr std::string_view kSection = "DENSE";

  struct Workspace {
    std::vector<float> values;
    Tensor::Workspace tensor;
  };

  /// The arguments must outlive the space.
  DenseSpace(SectionReader section, const Vocabulary& vocabulary, const PhraseList& phrases);

  /// The result has length 1 or 0, and lasts until the workspace is used again. `Add` and `Multiply` need
  /// no tree.
  DenseRef compose(const Reading& reading, DenseMethod method, Workspace& workspace) const;

  /// A vector in the workspace, which this may move.
  DenseRef slot(Workspace& workspace, size_t index) const;

  size_t dimensions;
  Blend blend;
  VectorTable wordVectors;
  VectorTable phraseVectors;
  std::array<std::optional<Tensor>, kPhraseTypeCount> tensors;

 private:
  class TreeComposer;

  /// The token's vector, with its weight as its length.
  void leaf(const Reading& reading, uint32_t token, DenseRef out) const;
  DenseRef composePointwise(const Reading& reading, DenseMethod method, Workspace& workspace) const;

  const Vocabulary* vocabulary_;
  const PhraseList* phrases_;
};

}  // namespace kenning
