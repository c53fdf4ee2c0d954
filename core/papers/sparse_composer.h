// Inference and composition in a count space (Kober et al. 2016, sections 3 and 4).
#pragma once

#include <functional>

#include "papers/sparse_space.h"
#include "words/reading.h"

namespace kenning {

enum class Retrieval : uint8_t {
  Top,
  Density,
  WordNet,
  Dense,   ///< The nearest words in the dense space.
  Offset,  ///< As `Top`, but a dependent's neighbours are found after offsetting (Kober et al. 2017).
};

struct SparseSettings {
  bool typed = true;
  std::optional<Merge> intersection;  ///< Empty for a union.
  std::optional<uint32_t> neighbors;
  std::optional<float> alpha;
  Retrieval retrieval = Retrieval::Top;
};

class SparseComposer {
 public:
  /// The cosines of a word with the vocabulary's first `count` words in another space.
  using OtherSpace = std::function<std::vector<float>(uint32_t word, size_t count)>;

  /// A word with no vector gets one feature, from its spelling. Its word number has this bit.
  static constexpr uint32_t kSpelled = 1U << 31U;

  /// A neighbour's vector, as the root of the sentence sees it.
  struct Contribution {
    uint32_t neighbor;
    SparseVector vector;
  };

  SparseComposer(const SparseSpace& space, const Vocabulary& vocabulary, SparseSettings settings,
                 OtherSpace dense, SparseSpace::Sum& sum)
      : space_(space), vocabulary_(vocabulary), settings_(settings), dense_(std::move(dense)), sum_(sum) {}

  /// Of length 1, or empty. Function words are left out, unless there is nothing else.
  SparseVector compose(const Reading& reading);

  /// Calls `visit` for each neighbour that `compose` draws on.
  void forEachContribution(const Reading& reading, const std::function<void(const Contribution&)>& visit);

  static uint32_t spelledWord(const Token& token);

 private:
  struct Node;

  void start(const Reading& reading);
  [[nodiscard]] bool counts(const Reading& reading, uint32_t token) const;
  [[nodiscard]] bool infersAfterOffset(const Reading& reading, uint32_t token) const;
  std::vector<Scored> neighborsOf(const Reading& reading, uint32_t token);
  Node leaf(const Reading& reading, uint32_t token);
  void attach(Node dependent, bool sameSentence, Node& head) const;

  const SparseSpace& space_;
  const Vocabulary& vocabulary_;
  SparseSettings settings_;
  OtherSpace dense_;
  SparseSpace::Sum& sum_;
  size_t neighborCount_ = 0;
  bool hasContent_ = false;
};

}  // namespace kenning
