#pragma once

#include "io/parallel.h"
#include "stages/draft.h"

namespace kenning {

/// Reads text as the model made from a draft will.
class DraftReader {
 public:
  /// The analyzer must outlive the reader.
  DraftReader(const Draft& draft, const Analyzer& analyzer);

  [[nodiscard]] const Vocabulary& vocabulary() const { return *vocabulary_; }
  [[nodiscard]] const Speller& speller() const { return speller_; }
  [[nodiscard]] const Reader& trees() const { return trees_; }

  /// Reads on all threads. `work(first, terms)` takes the terms of a run of texts, and `consume` its results
  /// in order.
  template <class Work, class Consume>
  void readRuns(std::span<const std::string> texts, const Work& work, const Consume& consume) const {
    constexpr size_t kRun = 1024;
    forEachRunInOrder(
        texts.size(), kRun,
        [&](size_t first, size_t end) { return work(first, read(texts.subspan(first, end - first))); },
        consume);
  }

  /// Calls `visit(position, terms)` for each text in order.
  template <class Visit>
  void forEachText(std::span<const std::string> texts, const Visit& visit) const {
    size_t position = 0;
    readRuns(
        texts, [](size_t, std::vector<Terms>&& run) { return std::move(run); },
        [&](const std::vector<Terms>& run) {
          for (const Terms& terms : run) visit(position++, terms);
        });
  }

  [[nodiscard]] std::vector<Terms> read(std::span<const std::string> texts) const;

 private:
  Lexicon noLexicon_;
  OwnedVocabulary vocabulary_;
  OwnedContainer rareWords_;
  Speller speller_;
  TermReader terms_;
  Reader trees_;
};

/// A `RowReader` for keys that are not yet in a model.
class OwnedRowReader {
 public:
  OwnedRowReader(std::span<const std::string> keys, const Vocabulary& vocabulary);

  const RowReader* operator->() const { return &reader_; }

 private:
  OwnedContainer file_;
  SectionReader section_;
  RowReader reader_;
};

}  // namespace kenning
