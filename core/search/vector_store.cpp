#include "search/vector_store.h"

#include "share_out.h"
#include "simd/lanes.h"
#include "simd/layer.h"

namespace kenning {
namespace {

using namespace simd;

constexpr float kQueryUnit = 1.0F / 16384;

// How far past its likely distance a row is still sought: by half of its signature, and by the whole.
constexpr float kDeviationsOfHalf = 2.2F;
constexpr float kDeviations = 2.0F;

template <class Integer>
float integerDot(const int8_t* a, const Integer* b, size_t width) {
  auto sum = hn::Zero(Ints());
  for (size_t first = 0; first < width; first += kWidthMultiple) {
    for (size_t i = 0; i < kWidthMultiple; i += 2 * kLanes)
      sum =
          hn::Add(sum, hn::WidenMulPairwiseAdd(Ints(), loadShorts(a + first + i), loadShorts(b + first + i)));
  }
  return static_cast<float>(hn::ReduceSum(Ints(), sum));
}

std::span<const int8_t> quantize(const DenseRef& vector, std::array<int8_t, kMaxDimensions>& codes) {
  std::array<int16_t, kMaxDimensions> rounded;
  const auto width = static_cast<size_t>(vector.size());
  toFixedPoint(vector.data(), width, INT8_MAX / std::max(vector.cwiseAbs().maxCoeff(), 1e-20F),
               rounded.data());
  std::transform(rounded.begin(), rounded.begin() + vector.size(), codes.begin(),
                 [](int16_t code) { return static_cast<int8_t>(code); });
  return std::span(codes).first(width);
}

uint8_t distanceBetween(const std::array<uint64_t, 2>& half, uint64_t low, uint64_t high) {
  return static_cast<uint8_t>(std::popcount(half[0] ^ low) + std::popcount(half[1] ^ high));
}

[[gnu::noinline]] void measureDistances(std::span<const std::array<uint64_t, 2>> halves, uint64_t low,
                                        uint64_t high, uint8_t* distances) {
#ifdef __wasm__
// Its SIMD counts bits at under half the speed of its plain instruction.
#pragma clang loop vectorize(disable) unroll_count(8)
#endif
  for (size_t i = 0; i < halves.size(); ++i) distances[i] = distanceBetween(halves[i], low, high);
}

}  // namespace

void requireListWithinLimit(size_t texts) {
  if (texts <= kMaxIndexTexts) return;
  throw Error(errors::kLimitExceeded,
              "an index or a list takes at most " + std::to_string(kMaxIndexTexts) + " texts");
}

VectorStore::Probe::Probe(const DenseRef& vector) : isZero(vector.isZero(0)) {
  toFixedPoint(vector.data(), static_cast<size_t>(vector.size()), 1 / kQueryUnit, values.data());
  std::array<int8_t, kMaxDimensions> codes;
  signature = signatureOf(quantize(vector, codes));
}

void VectorStore::resize(size_t size) {
  requireListWithinLimit(size);
  blocks_.resize((size + kBlockRows - 1) / kBlockRows);
  for (size_t at = std::min<size_t>(size, size_) / kBlockRows; at < blocks_.size(); ++at) {
    // The first block grows by itself, so that a small index stays small.
    const size_t rows = std::min(kBlockRows, size - at * kBlockRows);
    const size_t room = at == 0 ? std::bit_ceil(rows) : kBlockRows;
    const auto grow = [&](auto& values, size_t inRow) {
      values.reserve(room * inRow);
      values.resize(rows * inRow);
    };
    for (auto& halves : blocks_[at].halves) grow(halves, 1);
    grow(blocks_[at].lengths, 1);
    grow(blocks_[at].codes, width_);
  }
  size_ = static_cast<uint32_t>(size);
}

void VectorStore::setSignature(size_t row, const Signature& signature) {
  auto& [first, second] = blocks_[row / kBlockRows].halves;
  first[row % kBlockRows] = {signature[0], signature[1]};
  second[row % kBlockRows] = {signature[2], signature[3]};
}

void VectorStore::set(uint32_t row, const DenseRef& vector) {
  std::array<int8_t, kMaxDimensions> room;
  const std::span<const int8_t> codes = quantize(vector, room);
  Block& block = blocks_[row / kBlockRows];
  std::ranges::copy(codes, &block.codes[row % kBlockRows * width_]);
  setSignature(row, signatureOf(codes));
  const float length = std::sqrt(integerDot(codes.data(), codes.data(), width_));
  block.lengths[row % kBlockRows] =
      static_cast<uint16_t>(std::min<float>(UINT16_MAX, std::round(kLengthParts * length)));
}

void VectorStore::embedAll(const Engine& engine, const Query& query, Texts texts, const Runner& runner) {
  const uint32_t first = size_;
  resize(first + texts.size());
  shareOut(runner, "embedding", texts.size(), [&](Share share) {
    const Engine::Loan scratch(engine);
    for (uint32_t i = 0; share.next(i);) set(first + i, engine.embed(texts[i], query, *scratch));
  });
}

void VectorStore::copyRow(const VectorStore& from, uint32_t row) {
  const size_t place = size_ % kBlockRows;
  resize(size_ + 1);
  std::copy_n(from.codes(row), width_, &blocks_.back().codes[place * width_]);
  setSignature(size_ - 1, from.signature(row));
  blocks_.back().lengths[place] = from.length(row);
}

std::vector<uint32_t> VectorStore::rowsWithDirection() const {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < size_; ++row) {
    if (hasDirection(row)) rows.push_back(row);
  }
  return rows;
}

void VectorStore::decode(uint32_t row, DenseRef out) const {
  std::transform(codes(row), codes(row) + width_, out.data(),
                 [unit = scale(row)](int8_t code) { return unit * code; });
}

float VectorStore::cosine(const Probe& probe, uint32_t row) const {
  return std::clamp(integerDot(codes(row), probe.values.data(), width_) * scale(row) * kQueryUnit, -1.0F,
                    1.0F);
}

float VectorStore::cosine(uint32_t a, uint32_t b) const {
  // Rounding must not keep equal vectors from a score of 1.
  if (hasDirection(a) && std::equal(codes(a), codes(a) + width_, codes(b))) return 1;
  return std::clamp(integerDot(codes(a), codes(b), width_) * scale(a) * scale(b), -1.0F, 1.0F);
}

void VectorStore::forEachNear(const Probe& probe, const std::function<float()>& least,
                              const std::function<void(uint32_t)>& visit) const {
  const Signature& query = probe.signature;
  std::vector<uint8_t> distances(size_);
  for (size_t i = 0; i < blocks_.size(); ++i)
    measureDistances(blocks_[i].halves[0], query[0], query[1], distances.data() + i * kBlockRows);
  // Rings of growing distance. Each raises the score to beat, which brings the last ring needed nearer.
  constexpr uint32_t kHalfBits = kSignatureBits / 2;
  constexpr uint32_t kFirstRing = 38;
  constexpr uint32_t kRingWidth = 6;
  std::vector<uint32_t> ring;
  for (uint32_t lowest = 0;;) {
    const float cosine = least();
    const uint32_t farthest = std::min(kHalfBits, farthestLikely(cosine, kDeviationsOfHalf, kHalfBits));
    if (lowest > farthest) return;
    const uint32_t highest = std::min(farthest, lowest == 0 ? kFirstRing : lowest + kRingWidth - 1);
    ring.clear();
    forEachWithin(distances, static_cast<uint8_t>(lowest), static_cast<uint8_t>(highest),
                  [&ring](size_t row) { ring.push_back(static_cast<uint32_t>(row)); });
    // These loops have no branch, so that the processor fetches many rows from memory at once.
    const uint32_t farthestOfWhole = farthestLikely(cosine, kDeviations);
    size_t kept = 0;
    for (const uint32_t row : ring) {
      ring[kept] = row;
      const Half& half = blocks_[row / kBlockRows].halves[1][row % kBlockRows];
      kept += uint32_t{distances[row]} + distanceBetween(half, query[2], query[3]) <= farthestOfWhole ? 1 : 0;
    }
    constexpr size_t kFetchedAtOnce = 32;
    constexpr size_t kCacheLine = 64;
    for (size_t first = 0; first < kept; first += kFetchedAtOnce) {
      const auto some = std::span(ring).subspan(first, std::min(kFetchedAtOnce, kept - first));
      for (const uint32_t row : some) {
        for (size_t at = 0; at < width_; at += kCacheLine)
          static_cast<void>(*static_cast<const volatile int8_t*>(codes(row) + at));
      }
      for (const uint32_t row : some) visit(row);
    }
    lowest = highest + 1;
  }
}

void VectorStore::write(ContainerWriter& out) const {
  for (size_t row = 0; const Block& block : blocks_) {
    std::vector<Signature> signatures(block.lengths.size());
    for (Signature& own : signatures) own = signature(row++);
    out.array(signatures);
    out.array(block.lengths);
    out.array(block.codes);
  }
}

void VectorStore::read(SectionReader& section, size_t count) {
  while (size_ < count) {
    const size_t rows = std::min(kBlockRows, count - size_);
    const auto signatures = section.array<Signature>(rows);
    const auto lengths = section.array<uint16_t>(rows);
    const auto codes = section.array<int8_t>(rows * width_);
    blocks_.push_back({{std::vector<Half>(rows), std::vector<Half>(rows)},
                       {lengths.begin(), lengths.end()},
                       {codes.begin(), codes.end()}});
    for (const Signature& own : signatures) setSignature(size_++, own);
  }
}

}  // namespace kenning
