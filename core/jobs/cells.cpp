#include "jobs/cells.h"

#include "random.h"
#include "share_out.h"
#include "simd/lanes.h"

namespace kenning {
namespace {

constexpr size_t kMostRowsInOneCell = 8192;

// Each for the root of the number of rows.
constexpr float kCentres = 2;
constexpr float kRowsRead = 14;

constexpr size_t kSampleForCentre = 12;
constexpr int kRoundsOfRefining = 2;

}  // namespace

Cells::Cells(const VectorStore& store, std::span<const uint32_t> rows, const Runner& runner)
    : store_(&store), cells_(1), rowsRead_(kMostRowsInOneCell) {
  std::vector<uint32_t> places(rows.size());
  if (rows.size() > kMostRowsInOneCell) {
    const float root = std::sqrt(static_cast<float>(rows.size()));
    rowsRead_ = std::max(kMostRowsInOneCell / 2, static_cast<size_t>(kRowsRead * root));
    chooseCentres(rows, static_cast<size_t>(kCentres * root));
    cells_.resize(centres_.size());
    shareOut(runner, "sorting", rows.size(), [&](Share share) {
      for (uint32_t i = 0; share.next(i);) places[i] = cellOf(store.signature(rows[i]));
    });
  }
  for (size_t i = 0; i < rows.size(); ++i) cells_[places[i]].rows.push_back(rows[i]);
  for (Cell& cell : cells_) {
    cell.signatures.reserve(cell.rows.size());
    for (const uint32_t row : cell.rows) cell.signatures.push_back(store.signature(row));
  }
}

uint32_t Cells::cellOf(const Signature& signature) const {
  // The distance is in the high bits, so that one comparison serves.
  constexpr unsigned kCellBits = 16;
  uint32_t best = centres_.empty() ? 0 : UINT32_MAX;
  for (uint32_t cell = 0; cell < centres_.size(); ++cell)
    best = std::min(best, hammingDistance(signature, centres_[cell]) << kCellBits | cell);
  return best % (1U << kCellBits);
}

/// Rounds of k-means on a sample, where a mean is the vote on each bit.
void Cells::chooseCentres(std::span<const uint32_t> rows, size_t count) {
  Random random(1);
  const auto draw = [&] { return store_->signature(rows[random.below(rows.size())]); };
  while (centres_.size() < count) centres_.push_back(draw());
  for (int round = 0; round < kRoundsOfRefining; ++round) {
    std::vector<int32_t> votes(count * kSignatureBits);
    for (size_t i = 0; i < kSampleForCentre * count; ++i) {
      const Signature& signature = draw();
      int32_t* own = &votes[cellOf(signature) * size_t{kSignatureBits}];
      for (size_t bit = 0; bit < kSignatureBits; ++bit)
        own[bit] += (signature[bit / 64] >> bit % 64 & 1U) != 0 ? 1 : -1;
    }
    for (size_t at = 0; at < votes.size(); ++at) {
      uint64_t& word = centres_[at / kSignatureBits][at % kSignatureBits / 64];
      if (votes[at] != 0) word = (word & ~(uint64_t{1} << at % 64)) | uint64_t{votes[at] > 0} << at % 64;
    }
  }
}

void Cells::findNearest(const Signature& signature, size_t count, const std::function<bool(uint32_t)>& allows,
                        std::vector<Scored>& out) const {
  out.clear();
  uint32_t beyond = kSignatureBits + 1;
  size_t left = rowsRead_;
  const auto read = [&](const Cell& cell) {
    const size_t rows = std::min(left, cell.rows.size());
    left -= rows;
    for (size_t i = 0; i < rows; ++i) {
      const uint32_t distance = hammingDistance(signature, cell.signatures[i]);
      if (distance >= beyond || !allows(cell.rows[i])) continue;
      out.push_back({cell.rows[i], -static_cast<float>(distance)});
      if (out.size() <= 2 * count) continue;
      putBestFirst(out, count);
      beyond = static_cast<uint32_t>(-out[count].score);
      out.resize(count);
    }
  };
  if (centres_.empty()) read(cells_[0]);
  std::vector<uint8_t> distances(centres_.size());
  for (size_t cell = 0; cell < centres_.size(); ++cell)
    distances[cell] =
        static_cast<uint8_t>(std::min<uint32_t>(UINT8_MAX, hammingDistance(signature, centres_[cell])));
  for (uint32_t ring = distances.empty() ? UINT32_MAX : std::ranges::min(distances);
       ring <= UINT8_MAX && left > 0; ++ring) {
    simd::forEachWithin(distances, static_cast<uint8_t>(ring), static_cast<uint8_t>(ring),
                        [&](size_t cell) { read(cells_[cell]); });
  }
  out.resize(putBestFirst(out, count));
  for (Scored& near : out) near.score = likelyCosine(static_cast<uint32_t>(-near.score));
}

void Cells::erase(uint32_t row) {
  Cell& cell = cells_[cellOf(store_->signature(row))];
  const auto at = static_cast<size_t>(std::ranges::find(cell.rows, row) - cell.rows.begin());
  cell.rows[at] = cell.rows.back();
  cell.signatures[at] = cell.signatures.back();
  cell.rows.pop_back();
  cell.signatures.pop_back();
}

}  // namespace kenning
