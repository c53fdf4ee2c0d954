// The analyzer's reading of the corpus, in blocks that each carry their own strings, so that nothing in
// memory grows with the corpus.
#pragma once

#include <span>

#include "corpus/screen.h"
#include "format/id_list.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "stages/work_folder.h"

namespace kenning {

struct ParsedBlock {
  enum Flag : uint8_t { kStartsParagraph = 1, kStartsTwoWordAnchor = 2, kStartsText = 4 };

  /// A distinct combination of form, lemma and tag. Punctuation has an empty form.
  struct Type {
    std::string_view form;
    std::string_view lemma;
    Tag tag;
  };

  struct Arc {
    int16_t toHead;
    Relation relation;
    uint8_t flags;
  };

  explicit ParsedBlock(OwnedContainer block);

  [[nodiscard]] size_t size() const { return arcs.size(); }
  [[nodiscard]] const Type& typeAt(size_t token) const { return types[typeIds[token]]; }
  [[nodiscard]] bool startsText(size_t token) const { return (arcs[token].flags & kStartsText) != 0; }

  OwnedContainer file;
  std::vector<Type> types;
  IdList typeIds;
  std::span<const Arc> arcs;
  SkipCounts skipped;
};

/// Parses on all threads. A run that is interrupted goes on from the last whole block. `screen` may be null.
BlockFile parseCorpus(Corpus& corpus, Screen* screen, const Container& analyzerFile, WorkFolder& work);

/// About `count` short texts from all over the corpus, or all that it has, as their words.
std::vector<std::string> sampleOfTexts(const BlockFile& parsed, size_t count);

/// Runs `work` on each block in parallel, and `consume` on the results in order.
template <class Work, class Consume>
void forEachBlock(const BlockFile& file, const std::string& task, const Work& work, const Consume& consume) {
  Progress progress(task);
  size_t next = 0;
  size_t done = 0;
  runPipeline([&] { return next < file.size() ? std::optional(next++) : std::nullopt; },
              [&](size_t block) { return work(file.read(block)); },
              [&](auto& result) {
                consume(result);
                progress.update(static_cast<double>(++done) / static_cast<double>(file.size()));
              });
}

}  // namespace kenning
