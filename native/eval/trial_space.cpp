#include "eval/trial_space.h"

#include "io/parallel.h"

namespace kenning {

TrialSpace::TrialSpace(Stages& stages, CountKind kind, const CountRecipe& settings,
                       std::span<const Benchmark> benchmarks)
    : typed_(kind == CountKind::Typed),
      vocabulary_(stages.lexis(), stages.analyzer().lemmatizer()),
      speller_(*vocabulary_, stages.analyzer().lexicon(), {}),
      reader_(stages.analyzer(), *vocabulary_, speller_) {
  std::vector<bool> wanted(vocabulary_->size());
  Reading reading;
  for (const Benchmark& benchmark : benchmarks) {
    for (const auto& [text, type] : benchmark.texts) {
      reader_.readTree(text, type, reading);
      for (const uint32_t word : reading.words) {
        if (word != kNone) wanted[word] = true;
      }
    }
  }
  ContainerWriter out;
  out.begin("trial");
  writeCountSpace(stages.counts(kind, settings), wanted, settings, stages.wordNetNeighbors(),
                  stages.memoryForTables(), out);
  file_ = std::make_unique<OwnedContainer>(out.finish());
  space_ = std::make_unique<SparseSpace>((*file_)->open("trial"), vocabulary_->size());
}

SparseVector TrialSpace::compose(const Benchmark::Text& text, SparseSettings settings,
                                 Scratch& scratch) const {
  settings.typed = typed_;
  reader_.readTree(text.text, text.type, scratch.reading);
  return SparseComposer(*space_, *vocabulary_, settings, nullptr, scratch.sum).compose(scratch.reading);
}

Similarity TrialSpace::similarity(const Benchmark& benchmark, SparseSettings settings) const {
  std::vector<SparseVector> vectors(benchmark.texts.size());
  forEachRun(vectors.size(), 32, [&](size_t begin, size_t end) {
    Scratch scratch;
    for (size_t i = begin; i < end; ++i) vectors[i] = compose(benchmark.texts[i], settings, scratch);
  });
  return similarityOf(std::move(vectors));
}

}  // namespace kenning
