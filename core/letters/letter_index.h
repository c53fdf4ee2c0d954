#pragma once

#include "letters/dictionary.h"
#include "letters/typed_words.h"

namespace kenning {

/// The words of each row of text, and the rows that hold each word.
class LetterIndex {
 public:
  /// A word in its place. A joined word follows its parts, as in `TypedWords`.
  struct Use {
    uint32_t word : 24;
    uint32_t parts : 8;
  };

  /// The engine must outlive the index.
  explicit LetterIndex(const Engine& engine) : engine_(&engine), dictionary_(engine) {}

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  [[nodiscard]] const Dictionary& dictionary() const { return dictionary_; }
  [[nodiscard]] uint32_t rows() const { return static_cast<uint32_t>(bounds_.size() - 1); }

  [[nodiscard]] std::span<const Use> wordsOf(uint32_t row) const {
    return std::span(uses_).subspan(bounds_[row], bounds_[row + 1] - bounds_[row]);
  }

  /// In order, and with any removed rows.
  [[nodiscard]] std::span<const uint32_t> holdersOf(uint32_t word) const { return holders_[word]; }
  [[nodiscard]] uint32_t liveHoldersOf(uint32_t word) const {
    return word < counts_.size() ? counts_[word] : 0;
  }

  /// How much a word counts that so many rows hold. `lemma` is the model's word for it.
  [[nodiscard]] float weightOf(float holders, uint32_t lemma) const;
  [[nodiscard]] float weightOf(uint32_t word) const {
    return weightOf(static_cast<float>(counts_[word]), dictionary_.lemma(word));
  }

  /// After a failure in either, call `truncate`.
  void add(std::span<const TypedWord> words);
  void copyRow(const LetterIndex& from, uint32_t row);

  /// The row keeps its number and its words, but no longer counts in any weight. Call it once for a row.
  void remove(uint32_t row);

  /// Forgets the rows from `size` on, none of which is removed.
  void truncate(uint32_t size);

  /// For an index with no removed row.
  void write(ContainerWriter& out) const;
  void read(SectionReader& section, size_t count);

 private:
  void addUse(std::string_view form, uint32_t parts);
  void endRow();

  const Engine* engine_;
  Dictionary dictionary_;
  std::vector<Use> uses_;
  std::vector<uint32_t> bounds_{0};
  std::vector<std::vector<uint32_t>> holders_;
  std::vector<uint32_t> counts_;
  uint32_t removed_ = 0;
};

}  // namespace kenning
