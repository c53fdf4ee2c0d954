// A stored count space: typed (anchored packed trees) or untyped (window).
#pragma once

#include <array>
#include <span>

#include "format/id_list.h"
#include "papers/inference.h"
#include "papers/sparse_vector.h"

namespace kenning {

/// Lists of other words for each of the first words of the vocabulary.
class WordLists {
 public:
  WordLists() = default;
  WordLists(SectionReader& section, size_t rows);

  /// At most `limit` of them, each with score 1.
  [[nodiscard]] std::vector<Scored> first(uint32_t word, size_t limit) const;

 private:
  IdList words_;
  std::span<const uint32_t> offsets_;
};

class SparseSpace {
 public:
  static constexpr std::string_view kTypedSection = "apt";
  static constexpr std::string_view kWindowSection = "window";

  /// An entry is a gap between feature numbers in 12 bits, then a weight in 4. Weight 0 marks a long gap.
  static constexpr uint32_t kWeightBits = 4;
  static constexpr uint32_t kGapBits = 12;
  static constexpr uint32_t kMaxLevel = (1U << kWeightBits) - 1;

  /// Default neighbours for inference: by phrase type and then for other text, in a union and an
  /// intersection.
  using NeighborCounts = std::array<std::array<uint32_t, kPhraseTypeCount + 1>, 2>;

  /// A running sum of words' vectors. It is all zeros between uses.
  struct Sum {
    std::vector<float> weights;
    std::vector<uint64_t> touched;
  };

  SparseSpace(SectionReader section, size_t vocabularySize);

  /// Only the vocabulary's first words have vectors, and some of those are empty.
  [[nodiscard]] uint32_t rows() const { return static_cast<uint32_t>(units_.size()); }
  [[nodiscard]] bool has(uint32_t word) const { return word < rows() && offsets_[word] < offsets_[word + 1]; }

  void add(Sum& sum, uint32_t word, float weight) const;
  SparseVector take(Sum& sum) const;
  SparseVector vectorOf(uint32_t word, Sum& sum) const;

  /// The cosine of a query of length 1 with each word's own vector.
  std::vector<float> scoreAll(const SparseVector& query, Sum& sum) const;

  NeighborCounts defaultNeighbors{};
  WordLists nearest;
  std::span<const uint16_t> densityWindows;  ///< How many of each word's nearest lie in its window.
  WordLists synonyms;

 private:
  template <class Visit>
  void forEachEntry(uint32_t word, const Visit& visit) const;
  void prepare(Sum& sum) const;

  std::span<const uint32_t> paths_;       // Ascending.
  std::span<const uint32_t> pathStarts_;  // Each path's run of features.
  IdList featureWords_;                   // Ascending within a path.
  std::span<const float> units_;          // What weight level 1 stands for in each row.
  std::span<const uint16_t> entries_;
  std::span<const uint32_t> offsets_;
  std::vector<float> inverseLengths_;
};

}  // namespace kenning
