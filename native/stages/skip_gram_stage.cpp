#include "stages/skip_gram_stage.h"

#include <sys/mman.h>

#include <atomic>
#include <numeric>

#include "io/parallel.h"
#include "io/progress.h"
#include "kenning/error.h"
#include "stages/choose_phrases.h"

namespace kenning {
namespace {

constexpr float kLargestSaneValue = 100;

/// Rows are read at random, so with small pages nearly every one would miss the processor's table of pages.
void moveToHugePages([[maybe_unused]] Matrix& matrix) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kPage = 4096;
  Matrix moved(matrix.rows(), matrix.cols());
  void* start = moved.data();
  size_t bytes = sizeof(float) * static_cast<size_t>(moved.size());
  if (std::align(kPage, kPage, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
  moved = matrix;
  matrix.swap(moved);
#endif
}

/// The matrices are written straight from their memory, so that a checkpoint needs none of its own.
void saveCheckpoint(const Path& path, uint32_t epochsDone, const SkipGram& model) {
  AtomicFile file(path);
  file.write(asBytes(std::span<const uint32_t>(&epochsDone, 1)));
  for (const Matrix* part : {&model.inputs, &model.outputs})
    file.write(asBytes(std::span(part->data(), static_cast<size_t>(part->size()))));
  file.commit();
}

uint32_t loadCheckpoint(const Path& path, SkipGram& model) {
  uint32_t epochsDone = 0;
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(&epochsDone), sizeof epochsDone)) return 0;
  for (Matrix* part : {&model.inputs, &model.outputs}) {
    if (!file.read(reinterpret_cast<char*>(part->data()), part->size() * Index{sizeof(float)}))
      failOnFile("read", path);
  }
  return epochsDone;
}

}  // namespace

Matrix trainSkipGram(const BlockFile& encoded, std::span<const uint64_t> counts, size_t phrases,
                     const SkipGramRun& run) {
  SkipGram model(run.settings, counts, phrases, run.seed);
  for (Matrix* part : {&model.inputs, &model.outputs}) moveToHugePages(*part);
  const uint32_t firstEpoch = run.checkpoint ? loadCheckpoint(*run.checkpoint, model) : 0;
  Progress progress("training vectors");
  for (uint32_t epoch = firstEpoch; epoch < run.epochs; ++epoch) {
    std::vector<uint32_t> order(encoded.size());
    std::ranges::iota(order, 0);
    Random shuffler(run.seed, epoch);
    shuffler.shuffle(order);
    const uint64_t epochSeed = shuffler.next();
    std::atomic<size_t> next = 0;
    forEachRun(threadCount(), 1, [&](size_t, size_t) {
      for (size_t step = next++; step < order.size(); step = next++) {
        const double epochsDone = epoch + static_cast<double>(step) / static_cast<double>(order.size());
        Random random(epochSeed, step);
        model.train(encodedTokens(encoded.read(order[step])),
                    run.settings.rate * static_cast<float>(std::max(0.004, 1 - epochsDone / run.epochs)),
                    random);
        progress.update((epochsDone - firstEpoch) / (run.epochs - firstEpoch));
      }
    });
    if (!(model.inputs.array().abs() < kLargestSaneValue).all()) {
      throw Error(errors::kDiverged,
                  "vector training diverged. Lower skip_gram.rate in the recipe; 0.025 is usual");
    }
    if (run.checkpoint && epoch + 1 < run.epochs) saveCheckpoint(*run.checkpoint, epoch + 1, model);
  }
  model.outputs.resize(0, 0);
  return model.vectors();
}

}  // namespace kenning
