#include "train/sparse_matrix.h"

#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "format/string_table.h"

namespace kenning {
namespace {

void writeLists(const NeighborLists& lists, size_t rows, ContainerWriter& out) {
  std::vector<uint32_t> words;
  std::vector<uint32_t> offsets{0};
  for (size_t row = 0; row < rows; ++row) {
    if (row < lists.size()) std::ranges::transform(lists[row], std::back_inserter(words), &Scored::id);
    offsets.push_back(static_cast<uint32_t>(words.size()));
  }
  IdList::write(words, rows, out);
  out.array(offsets);
}

void writeFeatures(std::span<const FeatureKey> features, size_t rows, ContainerWriter& out) {
  std::vector<uint32_t> paths;
  std::vector<uint32_t> starts;
  std::vector<uint32_t> words;
  for (const FeatureKey key : features) {
    if (paths.empty() || paths.back() != pathOf(key).bits()) {
      paths.push_back(pathOf(key).bits());
      starts.push_back(static_cast<uint32_t>(words.size()));
    }
    words.push_back(wordOf(key));
  }
  starts.push_back(static_cast<uint32_t>(words.size()));
  out.array(paths);
  IdList::write(words, rows, out);
  out.array(starts);
}

/// Returns the unit. Whole numbers up to the highest level are kept exactly.
float addEntries(std::span<const Scored> row, std::vector<uint16_t>& entries) {
  constexpr uint32_t kMaxGap = (1U << SparseSpace::kGapBits) - 1;
  constexpr auto kMaxLevel = static_cast<float>(SparseSpace::kMaxLevel);
  const bool whole = std::ranges::all_of(
      row, [](Scored entry) { return entry.score <= kMaxLevel && entry.score == std::round(entry.score); });
  const float unit = whole ? 1 : std::ranges::max(row, {}, &Scored::score).score / kMaxLevel;
  const auto add = [&entries](uint32_t gap, uint32_t level) {
    entries.push_back(static_cast<uint16_t>(gap << SparseSpace::kWeightBits | level));
  };
  uint32_t at = 0;
  for (const auto& [feature, weight] : row) {
    const auto level = static_cast<uint32_t>(std::lround(weight / unit));
    if (level == 0) continue;
    while (feature - at > kMaxGap) {
      const uint32_t leap = std::min(kMaxGap, (feature - at) >> SparseSpace::kGapBits);
      add(leap, 0);
      at += leap << SparseSpace::kGapBits;
    }
    add(feature - std::exchange(at, feature), level);
  }
  return unit;
}

}  // namespace

void SparseRows::add(SparseVector& sum, uint32_t word, float weight) const {
  SparseVector scaled = rows[word];
  for (WeightedFeature& feature : scaled) feature.weight *= weight;
  sum = unite(sum, scaled);
}

void SparseRows::store(uint32_t word, SparseVector& sum) {
  const auto total = [](const SparseVector& vector) {
    return std::accumulate(vector.begin(), vector.end(), 0.0F,
                           [](float so, const WeightedFeature& next) { return so + next.weight; });
  };
  std::ranges::stable_sort(sum, std::greater(), &WeightedFeature::weight);
  sum.resize(std::min(sum.size(), rows[word].size()));
  std::ranges::sort(sum, {}, &WeightedFeature::key);
  const float scale = total(rows[word]) / total(sum);
  for (WeightedFeature& feature : sum) feature.weight *= scale;
  rows[word].assign(sum.begin(), sum.end());
  sum.clear();
}

NumberedRows::NumberedRows(const SparseRows& space) {
  ankerl::unordered_dense::set<FeatureKey> seen;
  for (const SparseVector& row : space.rows) offsets.push_back(offsets.back() + row.size());
  entries.reserve(offsets.back());
  for (const SparseVector& row : space.rows) {
    for (const auto& [key, weight] : row) {
      const auto place = seen.insert(key).first;
      entries.push_back({static_cast<uint32_t>(place - seen.begin()), weight});
    }
  }
  features = seen.values();
  std::ranges::sort(features);
  std::vector<uint32_t> numberOf(features.size());
  for (uint32_t i = 0; i < features.size(); ++i)
    numberOf[static_cast<size_t>(seen.find(features[i]) - seen.begin())] = i;
  for (Scored& entry : entries) entry.id = numberOf[entry.id];
}

SparseNeighbors::SparseNeighbors(const NumberedRows& rows)
    : rows_(rows), postingStarts_(rows.features.size() + 1), denseColumnOf_(rows.features.size(), kNone) {
  constexpr size_t kDenseShare = 6;
  for (const Scored& entry : rows.entries) ++postingStarts_[entry.id];
  uint32_t columns = 0;
  for (size_t feature = 0; feature < rows.features.size(); ++feature) {
    if (postingStarts_[feature] * kDenseShare <= rows.size()) continue;
    denseColumnOf_[feature] = columns++;
    postingStarts_[feature] = 0;
  }
  denseColumns_.resize(columns * rows.size());
  std::partial_sum(postingStarts_.begin(), postingStarts_.end(), postingStarts_.begin());
  postings_.resize(postingStarts_.back());
  inverseLengths_.resize(rows.size());
  for (auto word = static_cast<uint32_t>(rows.size()); word-- > 0;) {
    float energy = 0;
    for (const Scored& entry : rows.row(word)) energy += entry.score * entry.score;
    inverseLengths_[word] = energy > 0 ? 1 / std::sqrt(energy) : 0;
    for (const auto& [feature, weight] : rows.row(word)) {
      if (denseColumnOf_[feature] != kNone) {
        denseColumns_[denseColumnOf_[feature] * rows.size() + word] = weight * inverseLengths_[word];
      } else {
        postings_[--postingStarts_[feature]] = {word, weight * inverseLengths_[word]};
      }
    }
  }
}

std::vector<Scored> SparseNeighbors::nearest(uint32_t word, size_t limit, std::vector<float>& scores) const {
  scores.assign(rows_.size(), 0);
  float* sums = scores.data();
  const auto row = rows_.row(word);
  for (size_t i = 0; i < row.size(); ++i) {
    // Most lists are short, so the wait for each to arrive from memory would otherwise dominate.
    __builtin_prefetch(&postingStarts_[row[std::min(i + 8, row.size() - 1)].id]);
    __builtin_prefetch(postings_.data() + postingStarts_[row[std::min(i + 4, row.size() - 1)].id]);
    const uint32_t feature = row[i].id;
    const float weight = row[i].score * inverseLengths_[word];
    const auto list = std::span(postings_).subspan(postingStarts_[feature],
                                                   postingStarts_[feature + 1] - postingStarts_[feature]);
    for (const auto& [other, otherWeight] : list) sums[other] += weight * otherWeight;
    if (list.empty()) {
      Eigen::Map<Eigen::VectorXf>(sums, std::ssize(scores)) +=
          weight * Eigen::Map<const Eigen::VectorXf>(&denseColumns_[denseColumnOf_[feature] * rows_.size()],
                                                     std::ssize(scores));
    }
  }
  scores[word] = 0;
  return bestOf(scores, limit, 0);
}

void writeSparseSpace(const NumberedRows& rows, const NeighborLists& nearest, const NeighborLists& synonyms,
                      const SparseSpace::NeighborCounts& defaults, ContainerWriter& out) {
  out.value(defaults);
  std::vector<float> units;
  std::vector<uint16_t> entries;
  std::vector<uint32_t> offsets{0};
  std::vector<uint16_t> windows;
  for (size_t word = 0; word < rows.size(); ++word) {
    units.push_back(addEntries(rows.row(word), entries));
    offsets.push_back(static_cast<uint32_t>(entries.size()));
    windows.push_back(static_cast<uint16_t>(word < nearest.size() ? densityWindow(nearest[word]) : 0));
  }
  out.array(units);
  writeFeatures(rows.features, rows.size(), out);
  out.array(entries);
  out.array(offsets);
  writeLists(nearest, rows.size(), out);
  out.array(windows);
  writeLists(synonyms, rows.size(), out);
}

}  // namespace kenning
