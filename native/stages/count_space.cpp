#include "stages/count_space.h"

#include <fmt/format.h>

#include "kenning/error.h"
#include "stages/choose_phrases.h"
#include "stages/external_counter.h"
#include "stages/parsed_corpus.h"
#include "stages/wordnet_neighbors.h"
#include "train/cooccurrence.h"
#include "train/ppmi.h"

namespace kenning {
namespace {

constexpr std::string_view kCountsSection = "counts";
constexpr size_t kEntriesInBlock = 1U << 18U;
constexpr uint64_t kBytesPerEntry = 64;  // As a row, a numbered row and a posting, with room to spare.
constexpr uint64_t kBytesPerFeature = 200;
constexpr size_t kFeaturesForNeighbors = 3000;

/// Gathers sorted counts into rows, and rows into blocks.
class RowWriter {
 public:
  RowWriter(const CountRecipe& settings, BlockWriter& out) : settings_(settings), out_(out) {}

  void add(uint64_t packed, uint64_t count) {
    if (count < settings_.minCount) return;
    if (Cooccurrence::word(packed) != word_) endRow();
    word_ = Cooccurrence::word(packed);
    keys_.push_back(packed);
    counts_.push_back(static_cast<float>(count));
  }

  void finish() {
    endRow();
    endBlock();
  }

 private:
  void endRow() {
    if (keys_.size() - rowStart_ < settings_.minFeatures) {
      keys_.resize(rowStart_);
      counts_.resize(rowStart_);
    }
    if (keys_.size() >= kEntriesInBlock) endBlock();
    rowStart_ = keys_.size();
  }

  void endBlock() {
    ContainerWriter block;
    block.begin(kCountsSection);
    block.array(std::exchange(keys_, {}));
    block.array(std::exchange(counts_, {}));
    out_.add(block.finish());
  }

  const CountRecipe& settings_;
  BlockWriter& out_;
  std::vector<uint64_t> keys_;
  std::vector<float> counts_;
  size_t rowStart_ = 0;
  uint32_t word_ = kNone;
};

/// `typical` for the word at rank 4,000, and more or fewer as the square root of its rank, up to 2.5 times.
size_t allowance(uint32_t typical, uint32_t word) {
  return static_cast<size_t>(std::ceil(typical * std::min(2.5, std::sqrt(4000.0 / (word + 1)))));
}

/// Synonyms that have rows. Empty if `wordNet` is null.
NeighborLists synonymLists(const WordNetNeighbors* wordNet, const NumberedRows& rows) {
  NeighborLists lists(wordNet != nullptr ? rows.size() : 0);
  for (uint32_t word = 0; word < lists.size(); ++word) {
    lists[word] = wordNet->synonyms(word);
    std::erase_if(lists[word], [&rows](const Scored& other) {
      return other.id >= rows.size() || rows.row(other.id).empty();
    });
  }
  return lists;
}

}  // namespace

BlockFile countCooccurrences(const BlockFile& encoded, const Lexis& lexis, CountKind kind,
                             const CountRecipe& settings, uint64_t memory, WorkFolder& work) {
  const std::string stage = kind == CountKind::Typed ? "apt counts" : "window counts";
  const std::string key = fmt::format("{} {} {} {} {} {}", encoded.key(), settings.words, settings.reach,
                                      settings.functionWords, settings.minCount, settings.minFeatures);
  return work.blocks(stage, key, false, [&](BlockWriter& out) {
    std::vector<bool> counted(std::min<size_t>(settings.words, lexis.words.size()));
    for (size_t word = 0; word < counted.size(); ++word) {
      counted[word] = settings.functionWords ||
                      (lexis.words[word].flags & (Vocabulary::kFunctionWord | Vocabulary::kNegates)) == 0;
    }
    constexpr uint64_t kLargestUsefulBuffer = 1U << 27U;
    ExternalCounter counter(work.fileFor(stage + " spills", key),
                            std::min(kLargestUsefulBuffer, memory / 3 / sizeof(uint64_t)));
    forEachBlock(
        encoded, "counting",
        [&](const OwnedContainer& block) {
          std::vector<uint64_t> events;
          (kind == CountKind::Typed ? addTypedCooccurrences : addWindowCooccurrences)(
              encodedTokens(block), settings.reach, counted, events);
          return events;
        },
        [&](const std::vector<uint64_t>& events) { counter.add(events); });
    RowWriter rows(settings, out);
    counter.finish([&rows](uint64_t packed, uint64_t count) { rows.add(packed, count); });
    rows.finish();
  });
}

void forEachCountRow(const BlockFile& counts,
                     const std::function<void(uint32_t word, const SparseVector&)>& visit) {
  SparseVector row;
  for (size_t block = 0; block < counts.size(); ++block) {
    const OwnedContainer file = counts.read(block);
    SectionReader section = file->open(kCountsSection);
    const auto keys = section.array<uint64_t>();
    const auto values = section.array<float>(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      row.push_back({Cooccurrence::feature(keys[i]), values[i]});
      if (i + 1 < keys.size() && Cooccurrence::word(keys[i + 1]) == Cooccurrence::word(keys[i])) continue;
      visit(Cooccurrence::word(keys[i]), row);
      row.clear();
    }
  }
}

SparseRows weighCounts(const BlockFile& counts, size_t words, const CountRecipe& settings, bool pruned,
                       uint64_t memory) {
  Ppmi ppmi(settings.shift, settings.perPath);
  const size_t featureRoom = memory / kBytesPerFeature;
  forEachCountRow(counts, [&](uint32_t, const SparseVector& row) {
    ppmi.addTotals(row);
    if (ppmi.featureCount() > featureRoom) ppmi.keepCommonest(featureRoom / 2);
  });
  const bool keepAll = settings.features == 0;
  if (pruned && !keepAll) ppmi.keepCommonest(settings.distinctFeatures);
  SparseRows space{std::vector<SparseVector>(std::min<size_t>(words, settings.words))};
  const size_t entryRoom = memory / kBytesPerEntry;
  const size_t roomy = std::min(kFeaturesForNeighbors, entryRoom / std::max<size_t>(1, space.size()));
  size_t entries = 0;
  forEachCountRow(counts, [&](uint32_t word, const SparseVector& row) {
    space.rows[word] =
        ppmi.weigh(row, keepAll ? SIZE_MAX : (pruned ? allowance(settings.features, word) : roomy));
    space.rows[word].shrink_to_fit();
    entries += space.rows[word].size();
    if (entries > entryRoom) {
      throw Error(errors::kLimitExceeded,
                  "the count space does not fit in --memory. Raise it, or keep fewer features in the recipe");
    }
  });
  return space;
}

NeighborLists sparseNeighbors(const NumberedRows& rows, const std::function<size_t(uint32_t)>& limitOf) {
  const SparseNeighbors search(rows);
  NeighborLists lists(rows.size());
  Progress progress("finding neighbours");
  std::atomic<size_t> done = 0;
  forEachRun(lists.size(), 64, [&](size_t begin, size_t end) {
    std::vector<float> scores;
    for (auto word = static_cast<uint32_t>(begin); word < end; ++word) {
      if (const size_t limit = limitOf(word); limit > 0) lists[word] = search.nearest(word, limit, scores);
      lists[word].shrink_to_fit();
    }
    progress.update(static_cast<double>(done += end - begin) / static_cast<double>(lists.size()));
  });
  return lists;
}

void writeCountSpace(const BlockFile& counts, const std::vector<bool>& wantsNeighbors,
                     const CountRecipe& settings, const WordNetNeighbors* wordNet, uint64_t memory,
                     ContainerWriter& out) {
  const bool prune = settings.features > 0;
  const auto listLength = [&](uint32_t word) -> size_t {
    if (!wantsNeighbors[word]) return 0;
    return std::min<size_t>(settings.storedNeighbors,
                            prune ? allowance(settings.storedNeighbors, word) : SIZE_MAX);
  };
  // Neighbours are found before pruning, where they are more accurate.
  SparseRows space = weighCounts(counts, wantsNeighbors.size(), settings, false, memory);
  NumberedRows rows(space);
  const NeighborLists nearest = sparseNeighbors(rows, listLength);
  if (prune) space = weighCounts(counts, wantsNeighbors.size(), settings, true, memory);
  if (settings.onlineNeighbors > 0) {
    enrich(
        space, [&](uint32_t word) { return withEqualWeights(nearest[word], settings.onlineNeighbors); },
        std::nullopt, true);
  }
  if (prune || settings.onlineNeighbors > 0) rows = NumberedRows(space);
  writeSparseSpace(rows, nearest, synonymLists(wordNet, rows), settings.neighbors, out);
}

}  // namespace kenning
