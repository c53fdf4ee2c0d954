#include "stages/memory_plan.h"

#include <fmt/format.h>

#include "io/parallel.h"
#include "kenning/error.h"

namespace kenning {
namespace {

constexpr uint64_t kMegabyte = 1'000'000;
constexpr uint64_t kFixedMemory = 60 * kMegabyte;
constexpr uint64_t kMemoryPerThread = 15 * kMegabyte;
constexpr uint64_t kWordNetMemory = 150 * kMegabyte;

/// Beside its target, a text has a copy of itself, of its rows and of its share of the contrasts.
constexpr uint64_t kMemoryPerText = 500;

/// A stage holds its vectors up to four times: as its input, its work, its result, and the result as bytes.
constexpr uint64_t kCopiesOfVectors = 4;
constexpr uint64_t kMemoryPerItem = 600;
constexpr size_t kLeastItems = 4000;

uint64_t bytesOfTensors(const Recipe& recipe) {
  const uint64_t width = recipe.space.dimensions;
  const bool isSliced = recipe.tensors.form == TensorForm::Sliced || recipe.tensors.asPublished;
  const uint64_t weights = width * (2 * width + recipe.tensors.rank * (isSliced ? 2 * width : 3));
  // Each type's result three times over, and six copies on each thread that trains one.
  return weights * sizeof(float) * (3 * kPhraseTypeCount + 6 * std::min(threadCount(), kPhraseTypeCount));
}

}  // namespace

MemoryPlan::MemoryPlan(uint64_t memory, const MemoryNeeds& needs, const Recipe& recipe) {
  const uint64_t fixed =
      kFixedMemory + kMemoryPerThread * threadCount() + (needs.hasWordNet ? kWordNetMemory : 0) +
      needs.taughtTexts * (sizeof(Eigen::half) * recipe.encoder.dimensions + kMemoryPerText);
  const uint64_t bytesPerItem = kCopiesOfVectors * sizeof(float) * needs.valuesOfItem + kMemoryPerItem;
  const uint64_t tensors = bytesOfTensors(recipe);
  if (const uint64_t least = fixed + tensors + bytesPerItem * (kLeastItems + needs.baseWords);
      memory < least) {
    throw Error(errors::kLimitExceeded,
                fmt::format("these settings need about {} MB, of which the tensors take {} MB, and --memory "
                            "is {} MB. Raise it, "
                            "or lower --threads, tensors.rank or the dimensions",
                            least / kMegabyte + 1, tensors / kMegabyte, memory / kMegabyte));
  }
  forTables = memory - fixed;
  const size_t items = (forTables - tensors) / bytesPerItem;
  maxWords = std::min<size_t>(
      recipe.words.max, std::max(items / 2, needs.baseWords > 0 ? needs.baseWords + kLeastItems / 2 : 0));
  maxPhrases = std::min<size_t>(recipe.phrases.max, items - maxWords);
}

}  // namespace kenning
