// Themes are found in a sample, and every text then joins the nearest, so time is linear in the texts.
#include <numeric>

#include "jobs/cells.h"
#include "jobs/k_means.h"
#include "jobs/theme_names.h"
#include "share_out.h"

namespace kenning {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr size_t kLeastSample = 2000;
constexpr size_t kSampleForTheme = 12;

/// Each point is moved towards so many neighbours, which evens out what is particular to one text.
constexpr size_t kMostNeighbors = 8;
constexpr float kPullOfNeighbors = 2;
constexpr int kRoundsOfPulling = 2;

/// So many products of a point and a centre, in a round, are spent on fresh tries.
constexpr Index kWorkForTries = 100'000;
constexpr Index kMostTries = 20;

// Of the counts that are tried, the least whose silhouette is near the best is chosen.
constexpr Index kMostChosenThemes = 40;
constexpr float kShareOfBestSilhouette = 0.9F;

/// What all of a few texts share may be their very theme, so the mean is taken out less among few.
constexpr float kTextsForHalfOfMean = 10;

struct Space {
  const VectorStore& vectors;
  VectorXf mean;

  void centre(uint32_t row, DenseRef out) const {
    vectors.decode(row, out);
    out -= mean;
    setLength(out, 1);
  }
};

DenseRef columnOf(MatrixXf& matrix, Index column) { return {matrix.col(column).data(), matrix.rows()}; }

void normalizeColumns(MatrixXf& matrix) {
  for (Index column = 0; column < matrix.cols(); ++column) setLength(columnOf(matrix, column), 1);
}

MatrixXf pulledTogether(MatrixXf points, size_t neighbors, const Runner& runner) {
  VectorStore store(static_cast<size_t>(points.rows()));
  store.resize(static_cast<size_t>(points.cols()));
  for (uint32_t point = 0; point < store.size(); ++point) store.set(point, columnOf(points, point));
  const Cells cells(store, store.rowsWithDirection(), runner);
  std::vector<std::vector<Scored>> nearest(store.size());
  shareOut(runner, "finding neighbours", nearest.size(), [&](Share share) {
    for (uint32_t point = 0; share.next(point);) {
      cells.findNearest(
          store.signature(point), 8 * kMostNeighbors, [point](uint32_t other) { return other != point; },
          nearest[point]);
      for (auto& [other, cosine] : nearest[point]) cosine = store.cosine(point, other);
      keepBest(nearest[point], neighbors);
    }
  });
  for (int round = 0; round < kRoundsOfPulling; ++round) {
    const MatrixXf before = points;
    for (uint32_t point = 0; point < store.size(); ++point) {
      for (const auto [other, cosine] : nearest[point])
        points.col(point) +=
            (cosine > 0 ? kPullOfNeighbors / static_cast<float>(neighbors) : 0) * before.col(other);
    }
    normalizeColumns(points);
  }
  return points;
}

Grouping groupInto(const MatrixXf& points, Index count, Index share) {
  Random random(1, static_cast<uint64_t>(count));
  const Index tries = std::clamp<Index>(kWorkForTries / (points.cols() * count), 1, kMostTries) / share;
  return groupByKMeans(points, count, static_cast<int>(std::max<Index>(1, tries)), random);
}

Index chooseCount(const MatrixXf& points, const Runner& runner) {
  constexpr float kMostThemesByRoot = 1.5F;  // Of the number of texts, so that a theme has several.
  const auto root = static_cast<Index>(kMostThemesByRoot * std::sqrt(static_cast<float>(points.cols())));
  std::vector<Index> counts;
  for (Index count = 2; count <= std::min({root + 1, points.cols() / 2, kMostChosenThemes});
       count += 1 + count / 4)
    counts.push_back(count);
  if (counts.empty()) return 1;
  std::vector<float> silhouettes(counts.size());
  shareOut(runner, "choosing the count", counts.size(), [&](Share share) {
    for (uint32_t at = 0; share.next(at);)
      silhouettes[at] = groupInto(points, counts[at], 4).silhouette(points);
  });
  const float best = std::ranges::max(silhouettes);
  const auto chosen = std::ranges::find_if(
      silhouettes, [best](float own) { return own >= std::min(best, kShareOfBestSilhouette * best); });
  return counts[static_cast<size_t>(chosen - silhouettes.begin())];
}

/// Each row's group. Those of the sample keep theirs.
std::vector<uint32_t> groupRows(const Space& space, std::vector<uint32_t> rows, std::optional<size_t> count,
                                const Runner& runner) {
  Random(1).shuffle(rows);
  const size_t sample = std::min(rows.size(), std::max(kLeastSample, kSampleForTheme * count.value_or(0)));
  MatrixXf points(space.mean.size(), sample);
  for (Index at = 0; at < points.cols(); ++at)
    space.centre(rows[static_cast<size_t>(at)], columnOf(points, at));
  const size_t likelyCount = count.value_or(static_cast<size_t>(std::sqrt(static_cast<float>(sample))));
  const MatrixXf pulled = pulledTogether(points, std::min(kMostNeighbors, sample / likelyCount / 3), runner);
  const Index groups = count ? static_cast<Index>(std::min(*count, sample)) : chooseCount(pulled, runner);
  const Grouping grouping = groupInto(pulled, groups, 1);
  std::vector<uint32_t> groupOf(space.vectors.size(), kNone);
  MatrixXf centres = MatrixXf::Zero(points.rows(), groups);
  for (size_t at = 0; at < sample; ++at)
    centres.col(groupOf[rows[at]] = grouping.groups[at]) += points.col(static_cast<Index>(at));
  normalizeColumns(centres);
  shareOut(runner, "grouping", rows.size() - sample, [&](Share share) {
    VectorXf point(points.rows());
    VectorXf cosines;
    for (uint32_t at = 0; share.next(at);) {
      space.centre(rows[sample + at], {point.data(), point.size()});
      cosines.noalias() = centres.transpose() * point;
      groupOf[rows[sample + at]] = static_cast<uint32_t>(std::ranges::max_element(cosines) - cosines.begin());
    }
  });
  return groupOf;
}

VectorXf meanOf(const VectorStore& vectors, std::span<const uint32_t> rows, Index width) {
  VectorXf sum = VectorXf::Zero(width);
  VectorXf vector(width);
  for (const uint32_t row : rows) {
    vectors.decode(row, {vector.data(), width});
    sum += vector;
  }
  return sum / static_cast<float>(rows.size());
}

}  // namespace

std::vector<Theme> findThemes(const Model& model, Texts texts, std::optional<size_t> count,
                              const Runner& runner) {
  if (count == 0U) throw Error(errors::kInvalidArgument, "count must be at least 1");
  if (count > kMaxThemes)
    throw Error(errors::kLimitExceeded, "at most " + std::to_string(kMaxThemes) + " themes can be found");
  const Engine& engine = model.engine();
  const auto width = static_cast<Index>(widthFor(model.dimensions()));
  VectorStore vectors(model.dimensions());
  vectors.embedAll(engine, {}, texts, runner);
  const std::vector<uint32_t> rows = vectors.rowsWithDirection();
  if (rows.empty()) return {};
  const auto size = static_cast<float>(rows.size());
  const Space space{vectors, size / (size + kTextsForHalfOfMean) * meanOf(vectors, rows, width)};
  const std::vector<uint32_t> groupOf = groupRows(space, rows, count, runner);

  std::vector<std::vector<uint32_t>> members(kMaxThemes);
  for (const uint32_t row : rows) members[groupOf[row]].push_back(row);
  std::vector<Scored> bySize;
  for (uint32_t group = 0; group < members.size(); ++group) {
    if (!members[group].empty()) bySize.push_back({group, static_cast<float>(members[group].size())});
  }
  keepBest(bySize, bySize.size());
  std::vector<Theme> themes;
  MatrixXf centres(width, bySize.size());
  for (const Scored& group : bySize) {
    DenseRef centre = columnOf(centres, std::ssize(themes));
    const VectorXf mean = centre = meanOf(vectors, members[group.id], width);
    setLength(centre, 1);
    const VectorStore::Probe probe(centre);
    centre = mean - space.mean;
    std::vector<Scored> typical;
    for (const uint32_t row : members[group.id]) typical.push_back({row, vectors.cosine(probe, row)});
    keepBest(typical, typical.size());
    Theme& theme = themes.emplace_back();
    for (const auto [row, score] : typical) theme.members.push_back({std::string(texts[row]), row, score});
  }
  normalizeColumns(centres);
  nameThemes(themes, centres, engine);
  return themes;
}

}  // namespace kenning
