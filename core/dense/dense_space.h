// Dense vectors for words and phrases, and the papers' ways to compose them. docs/methods.md gives the
// formulas.
#pragma once

#include <optional>

#include "dense/vector_table.h"
#include "papers/tensor.h"
#include "words/phrase_list.h"
#include "words/reading.h"
#include "words/terms.h"

namespace kenning {

class DenseSpace {
 public:
  static constexpr std::string_view kSection = "DENSE";

  struct Workspace {
    std::vector<float> values;
    Tensor::Workspace tensor;
  };

  /// The arguments must outlive the space.
  DenseSpace(const Container& file, const Vocabulary& vocabulary, const PhraseList& phrases);

  // Each of these gives a vector of length 1 or 0, which lasts until the workspace is used again.
  DenseRef add(const Terms& terms, Workspace& workspace) const;
  DenseRef multiply(const Terms& terms, Workspace& workspace) const;
  DenseRef composeByTensors(const Reading& reading, Workspace& workspace) const;
  DenseRef composeObserved(const Reading& reading, Workspace& workspace) const;

  /// What `add` adds up: a column for each term.
  [[nodiscard]] Eigen::MatrixXf partsOfSum(const Terms& terms) const;

  [[nodiscard]] float cosineOfWords(uint32_t a, uint32_t b) const;

  /// A vector in the workspace, which this may move.
  DenseRef slot(Workspace& workspace, size_t index) const;

  size_t dimensions;
  VectorTable wordVectors;
  VectorTable phraseVectors;
  std::array<std::optional<Tensor>, kPhraseTypeCount> tensors;

 private:
  // The workspace's slots. A tree's node at depth n is in `kTotal + n`.
  enum Slot : uint8_t { kDependent, kHead, kExtra, kTotal };

  static DenseRef withLengthOne(DenseRef vector) {
    setLength(vector, 1);
    return vector;
  }

  DenseSpace(SectionReader section, uint32_t formatVersion);

  /// A word's vector with its weight as its length, or else a vector of the form's spelling.
  void leaf(uint32_t word, std::string_view form, DenseRef out) const;

  /// Calls `attach(token, dependent, head)` from the leaves up, to fold each node into its head's.
  template <class Attach>
  DenseRef composeTree(const Reading& reading, Workspace& workspace, const Attach& attach) const;

  const Vocabulary* vocabulary_ = nullptr;
  const PhraseList* phrases_ = nullptr;
};

}  // namespace kenning
