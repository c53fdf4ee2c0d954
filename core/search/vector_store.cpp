#include "search/vector_store.h"

#include "share_out.h"
#include "simd/lanes.h"
#include "simd/layer.h"

namespace kenning {
namespace {

using namespace simd;

constexpr float kQueryUnit = 1.0F / 16384;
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
    grow(blocks_[at].signatures, 1);
    grow(blocks_[at].lengths, 1);
    grow(blocks_[at].codes, width_);
  }
  size_ = static_cast<uint32_t>(size);
}

void VectorStore::set(uint32_t row, const DenseRef& vector) {
  std::array<int8_t, kMaxDimensions> room;
  const std::span<const int8_t> codes = quantize(vector, room);
  Block& block = blocks_[row / kBlockRows];
  std::ranges::copy(codes, &block.codes[row % kBlockRows * width_]);
  block.signatures[row % kBlockRows] = signatureOf(codes);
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
  blocks_.back().signatures[place] = from.signature(row);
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
  std::vector<uint8_t> distances(size_);
  for (size_t i = 0; i < blocks_.size(); ++i)
    measureDistances(blocks_[i].signatures, probe.signature, distances.data() + i * kBlockRows);
  // Rings of growing distance. Each raises the score to beat, which brings the last ring needed nearer.
  constexpr uint32_t kFirstRing = 64;
  constexpr uint32_t kRingWidth = 4;
  for (uint32_t lowest = 0;;) {
    const uint32_t farthest = std::min<uint32_t>(UINT8_MAX, farthestLikely(least(), kDeviations));
    if (lowest > farthest) return;
    const uint32_t highest = std::min(farthest, lowest == 0 ? kFirstRing : lowest + kRingWidth - 1);
    forEachWithin(distances, static_cast<uint8_t>(lowest), static_cast<uint8_t>(highest),
                  [&visit](size_t row) { visit(static_cast<uint32_t>(row)); });
    lowest = highest + 1;
  }
}

void VectorStore::write(ContainerWriter& out) const {
  for (const Block& block : blocks_) {
    out.array(block.signatures);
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
    blocks_.push_back({{signatures.begin(), signatures.end()},
                       {lengths.begin(), lengths.end()},
                       {codes.begin(), codes.end()}});
    size_ += static_cast<uint32_t>(rows);
  }
}

}  // namespace kenning
