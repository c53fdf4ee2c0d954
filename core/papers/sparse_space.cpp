#include "papers/sparse_space.h"

#include <bit>
#include <cmath>
#include <utility>

namespace kenning {

WordLists::WordLists(SectionReader& section, size_t rows)
    : words_(section, rows), offsets_(readOffsets(section, rows, words_.size())) {}

std::vector<Scored> WordLists::first(uint32_t word, size_t limit) const {
  std::vector<Scored> words(std::min<size_t>(limit, offsets_[word + 1] - offsets_[word]));
  for (size_t i = 0; i < words.size(); ++i) words[i] = {words_[offsets_[word] + i], 1};
  return words;
}

template <class Visit>
void SparseSpace::forEachEntry(uint32_t word, const Visit& visit) const {
  uint32_t feature = 0;
  for (const uint32_t entry : entries_.subspan(offsets_[word], offsets_[word + 1] - offsets_[word])) {
    const uint32_t level = entry & kMaxLevel;
    feature += entry >> kWeightBits << (level == 0 ? kGapBits : 0);
    visit(feature, level);
  }
}

SparseSpace::SparseSpace(SectionReader section, size_t vocabularySize)
    : defaultNeighbors(section.value<NeighborCounts>()) {
  units_ = section.array<float>();
  paths_ = section.array<uint32_t>();
  featureWords_ = IdList(section, rows());
  pathStarts_ = readOffsets(section, paths_.size(), featureWords_.size());
  for (size_t path = 0; path < paths_.size(); ++path) {
    section.require(DependencyPath(paths_[path]).isValid() && (path == 0 || paths_[path - 1] < paths_[path]),
                    "a path is not valid");
    for (size_t i = pathStarts_[path] + size_t{1}; i < pathStarts_[path + 1]; ++i) {
      section.require(featureWords_[i - 1] < featureWords_[i], "features are out of order");
    }
  }
  section.require(rows() <= vocabularySize &&
                      std::ranges::all_of(units_, [](float unit) { return unit > 0 && unit < 1e9F; }),
                  "the rows are not valid");
  entries_ = section.array<uint16_t>();
  offsets_ = readOffsets(section, rows(), entries_.size());
  for (uint32_t word = 0; word < rows(); ++word) {
    uint64_t energy = 0;
    uint32_t highest = 0;
    forEachEntry(word, [&](uint32_t feature, uint32_t level) {
      energy += uint64_t{level} * level;
      highest = std::max(highest, feature);
    });
    section.require(!has(word) || highest < featureWords_.size(), "a feature is out of range");
    inverseLengths_.push_back(energy == 0 ? 0 : 1 / std::sqrt(static_cast<float>(energy)));
  }
  nearest = WordLists(section, rows());
  densityWindows = section.array<uint16_t>(rows());
  synonyms = WordLists(section, rows());
}

void SparseSpace::prepare(Sum& sum) const {
  if (sum.weights.size() < featureWords_.size()) sum.weights.resize(featureWords_.size());
  if (sum.touched.size() <= featureWords_.size() / 64) sum.touched.resize(featureWords_.size() / 64 + 1);
}

void SparseSpace::add(Sum& sum, uint32_t word, float weight) const {
  prepare(sum);
  const float unit = weight * units_[word];
  float* weights = sum.weights.data();
  uint64_t* touched = sum.touched.data();
  forEachEntry(word, [=](uint32_t feature, uint32_t level) {
    weights[feature] += unit * static_cast<float>(static_cast<int32_t>(level));
    touched[feature / 64] |= uint64_t{1} << feature % 64;
  });
}

SparseVector SparseSpace::take(Sum& sum) const {
  size_t count = 0;
  for (const uint64_t bits : sum.touched) count += static_cast<size_t>(std::popcount(bits));
  SparseVector vector;
  vector.reserve(count);
  size_t path = 0;
  for (size_t block = 0; block < sum.touched.size(); ++block) {
    for (uint64_t bits = std::exchange(sum.touched[block], 0); bits != 0; bits &= bits - 1) {
      const size_t feature = block * 64 + static_cast<size_t>(std::countr_zero(bits));
      while (pathStarts_[path + 1] <= feature) ++path;
      const float weight = std::exchange(sum.weights[feature], 0);
      if (weight > 0)
        vector.push_back({featureKey(DependencyPath(paths_[path]), featureWords_[feature]), weight});
    }
  }
  return vector;
}

SparseVector SparseSpace::vectorOf(uint32_t word, Sum& sum) const {
  add(sum, word, 1);
  return take(sum);
}

std::vector<float> SparseSpace::scoreAll(const SparseVector& query, Sum& sum) const {
  prepare(sum);
  std::vector<float> scores(rows());
  auto next = query.begin();
  for (size_t path = 0; path < paths_.size(); ++path) {
    for (size_t feature = pathStarts_[path]; feature < pathStarts_[path + 1]; ++feature) {
      const FeatureKey key = featureKey(DependencyPath(paths_[path]), featureWords_[feature]);
      while (next != query.end() && next->key < key) ++next;
      if (next == query.end() || pathOf(next->key) != pathOf(key)) break;
      if (next->key == key) sum.weights[feature] = next->weight;
    }
  }
  const float* weights = sum.weights.data();
  for (uint32_t word = 0; word < rows(); ++word) {
    float score = 0;
    forEachEntry(word, [&](uint32_t feature, uint32_t level) {
      score += weights[feature] * static_cast<float>(static_cast<int32_t>(level));
    });
    scores[word] = score * inverseLengths_[word];
  }
  std::ranges::fill(sum.weights, 0);
  return scores;
}

}  // namespace kenning
