#include "search/vector_store.h"

#include "simd/lanes.h"
#include "simd/layer.h"

namespace kenning {
namespace {

using namespace simd;

constexpr float kQueryUnit = 1.0F / 16384;
constexpr size_t kAlwaysExactRows = 4096;
constexpr float kDeviations = 2.2F;

template <class Integer>
float integerDot(const int8_t* a, const Integer* b, size_t width) {
  auto sum = hn::Zero(Ints());
  for (size_t i = 0; i < width; i += 2 * kLanes) {
    sum = hn::Add(sum, hn::WidenMulPairwiseAdd(Ints(), loadShorts(a + i), loadShorts(b + i)));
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

void measureDistances(std::span<const Signature> signatures, const Signature& query, uint8_t* distances) {
  for (size_t i = 0; i < signatures.size(); ++i) {
    distances[i] = static_cast<uint8_t>(std::min<uint32_t>(UINT8_MAX, hammingDistance(signatures[i], query)));
  }
}

}  // namespace

void VectorStore::addCodes(std::span<const int8_t> codes, bool removed) {
  if (size_ == blocks_.size() * kBlockRows) {
    // Every allocation comes before any change. The first block grows by itself, so a small index stays
    // small.
    Block block;
    const size_t rows = blocks_.empty() ? 0 : kBlockRows;
    block.signatures.reserve(rows);
    block.lengths.reserve(rows);
    block.codes.reserve(rows * width_);
    blocks_.push_back(std::move(block));
  }
  Block& block = blocks_.back();
  const float energy = integerDot(codes.data(), codes.data(), width_);
  block.codes.insert(block.codes.end(), codes.begin(), codes.end());
  block.signatures.push_back(signatureOf(codes));
  block.lengths.push_back(
      removed ? kRemoved
              : static_cast<uint16_t>(std::min(kRemoved - 1.0F, kLengthParts * std::sqrt(energy) + 0.5F)));
  ++size_;
}

void VectorStore::add(const DenseRef& vector) {
  std::array<int8_t, kMaxDimensions> codes;
  addCodes(quantize(vector, codes), false);
}

void VectorStore::truncate(size_t size) {
  size_ = size;
  blocks_.resize((size + kBlockRows - 1) / kBlockRows);
  if (blocks_.empty()) return;
  const size_t rows = size - (blocks_.size() - 1) * kBlockRows;
  blocks_.back().signatures.resize(rows);
  blocks_.back().lengths.resize(rows);
  blocks_.back().codes.resize(rows * width_);
}

void VectorStore::remove(uint32_t id) {
  Block& block = blocks_[id / kBlockRows];
  block.lengths[id % kBlockRows] = kRemoved;
  std::fill_n(&block.codes[id % kBlockRows * width_], width_, 0);
}

float VectorStore::cosine(uint32_t a, uint32_t b) const {
  // Rounding must not keep equal vectors from a score of 1.
  if (std::equal(codes(a), codes(a) + width_, codes(b))) return 1;
  return std::clamp(integerDot(codes(a), codes(b), width_) * scale(a) * scale(b), -1.0F, 1.0F);
}

std::vector<Scored> VectorStore::search(const DenseRef& query, size_t limit, float minScore) const {
  std::vector<int16_t> fixed(width_);
  toFixedPoint(query.data(), width_, 1 / kQueryUnit, fixed.data());
  std::vector<Scored> best;
  const auto consider = [&](size_t position) {
    const auto id = static_cast<uint32_t>(position);
    if (isRemoved(id)) return;
    const float score =
        std::clamp(integerDot(codes(id), fixed.data(), width_) * scale(id) * kQueryUnit, -1.0F, 1.0F);
    if (score >= minScore) best.push_back({id, score});
  };
  if (size_ <= kAlwaysExactRows) {
    for (uint32_t id = 0; id < size_; ++id) consider(id);
    keepBest(best, limit);
    return best;
  }

  std::array<int8_t, kMaxDimensions> queryCodes{};
  const Signature querySignature = signatureOf(quantize(query, queryCodes));
  std::vector<uint8_t> distances(size_);
  for (size_t i = 0; i < blocks_.size(); ++i)
    measureDistances(blocks_[i].signatures, querySignature, distances.data() + i * kBlockRows);
  // Rings of growing distance. Each raises the score to beat, which brings the last ring needed nearer.
  constexpr uint32_t kFirstRing = 56;
  constexpr uint32_t kRingWidth = 12;
  for (uint32_t lowest = 0; limit > 0;) {
    const uint32_t farthest = std::min<uint32_t>(UINT8_MAX, farthestLikely(minScore, kDeviations));
    if (lowest > farthest) break;
    const uint32_t highest = std::min(farthest, lowest == 0 ? kFirstRing : lowest + kRingWidth - 1);
    forEachWithin(distances, static_cast<uint8_t>(lowest), static_cast<uint8_t>(highest), consider);
    keepBest(best, limit);
    if (best.size() == limit) minScore = best.back().score;
    lowest = highest + 1;
  }
  return best;
}

void VectorStore::write(ContainerWriter& out) const {
  std::vector<uint32_t> removed;
  for (uint32_t id = 0; id < size_; ++id) {
    if (isRemoved(id)) removed.push_back(id);
  }
  out.array(removed);
  for (const Block& block : blocks_) out.array(block.codes);
}

void VectorStore::read(SectionReader& section, size_t count, std::span<const uint32_t> removed) {
  while (size_ < count) {
    for (auto codes = section.array<int8_t>(std::min(kBlockRows, count - size_) * width_); !codes.empty();
         codes = codes.subspan(width_)) {
      addCodes(codes.first(width_), std::ranges::binary_search(removed, size_));
    }
  }
}

}  // namespace kenning
