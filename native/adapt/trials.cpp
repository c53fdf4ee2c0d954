#include "adapt/trials.h"

#include <fmt/format.h>

#include <numeric>

#include "eval/statistics.h"
#include "io/parallel.h"

namespace kenning {
namespace {

constexpr size_t kMostHeldBack = 2000;
constexpr size_t kNeighbors = 10;
constexpr size_t kShortestHalved = 4;

std::vector<std::vector<Scored>> nearestOfEach(const Matrix& vectors) {
  Matrix cosines = vectors.transpose() * vectors;
  cosines.diagonal().setConstant(-HUGE_VALF);
  std::vector<std::vector<Scored>> nearest;
  for (const auto& column : cosines.colwise())
    nearest.push_back(bestOf({column.data(), static_cast<size_t>(column.size())}, kNeighbors, -HUGE_VALF));
  return nearest;
}

Matrix everyOther(const Matrix& vectors, Index first) {
  return vectors(Eigen::placeholders::all, Eigen::seqN(first, vectors.cols() / 2, 2));
}

double shareRight(const Engine& model, const Examples& tested, const Examples& known) {
  const Matrix vectors = embedAll(model, known.texts);
  Matrix means = Matrix::Zero(vectors.rows(), std::ranges::max(known.labels) + 1);
  for (Index at = 0; const uint32_t label : known.labels) means.col(label) += vectors.col(at++);
  normalizeColumns(means);
  const Matrix scores = means.transpose() * embedAll(model, tested.texts);
  double right = 0;
  for (Index at = 0; const uint32_t label : tested.labels) {
    uint32_t best = 0;
    scores.col(at++).maxCoeff(&best);
    right += best == label ? 1 : 0;
  }
  return right / static_cast<double>(tested.size());
}

}  // namespace

Split::Split(size_t count, uint32_t seed) : rest(count) {
  std::ranges::iota(rest, 0);
  Random(seed).shuffle(rest);
  heldBack.assign(rest.end() - static_cast<ptrdiff_t>(std::min(kMostHeldBack, count / 10)), rest.end());
  rest.resize(count - heldBack.size());
}

std::vector<std::string> selectTexts(std::span<const std::string> texts,
                                     std::span<const uint32_t> positions) {
  std::vector<std::string> chosen;
  for (const uint32_t at : positions) chosen.push_back(texts[at]);
  return chosen;
}

Matrix embedAll(const Engine& model, std::span<const std::string> texts) {
  constexpr size_t kTextsInRun = 256;
  Matrix vectors(model.dense.dimensions, texts.size());
  forEachRun(texts.size(), kTextsInRun, [&](size_t first, size_t end) {
    Scratch scratch;
    for (size_t at = first; at < end; ++at)
      vectors.col(static_cast<Index>(at)) = model.embed(texts[at], {}, scratch).head(vectors.rows());
  });
  return vectors;
}

double meanReciprocalRank(const Matrix& a, const Matrix& b) {
  const Matrix cosines = b.transpose() * a;
  double sum = 0;
  for (Index at = 0; at < a.cols(); ++at)
    sum += 1 / static_cast<double>((cosines.col(at).array() >= cosines(at, at)).count());
  return sum / static_cast<double>(std::max<Index>(1, a.cols()));
}

Trial halvesTrial(std::span<const std::string> texts) {
  std::array<std::vector<std::string>, 2> halves;
  for (const std::string& text : texts) {
    const size_t middle = text.find(' ', text.size() / 2);
    if (middle == std::string::npos || std::cmp_less(std::ranges::count(text, ' ') + 1, kShortestHalved))
      continue;
    halves[0].push_back(text.substr(0, middle));
    halves[1].push_back(text.substr(middle));
  }
  return {fmt::format("finding the second half of each of {} held-back texts", halves[0].size()),
          [halves](const Engine& model) {
            return meanReciprocalRank(embedAll(model, halves[0]), embedAll(model, halves[1]));
          }};
}

Trial neighborsTrial(std::string name, std::vector<std::string> texts, const Matrix& vectors) {
  return {std::move(name), [texts = std::move(texts), wanted = nearestOfEach(vectors)](const Engine& model) {
            double shared = 0;
            double all = 0;
            for (size_t text = 0; const auto& found : nearestOfEach(embedAll(model, texts))) {
              for (const Scored& other : wanted[text++])
                shared += static_cast<double>(std::ranges::count(found, other.id, &Scored::id));
              all += static_cast<double>(found.size());
            }
            return all == 0 ? 1 : shared / all;
          }};
}

Trial examplesTrial(Examples tested, Examples known) {
  using Kind = Examples::Kind;
  constexpr std::array kNames = {"the mean score of {} pairs, less that of strangers",
                                 "the correlation with the ratings of {} pairs",
                                 "the share of {} texts that are nearest to their label"};
  const std::string name = fmt::format(fmt::runtime(kNames[static_cast<size_t>(tested.kind)]), tested.size());
  return {name, [tested = std::move(tested), known = std::move(known)](const Engine& model) {
            if (tested.kind == Kind::Labelled) return shareRight(model, tested, known);
            const Matrix vectors = embedAll(model, tested.texts);
            const Matrix cosines = everyOther(vectors, 0).transpose() * everyOther(vectors, 1);
            const Eigen::VectorXd own = cosines.diagonal().cast<double>();
            if (tested.kind == Kind::Pairs) {
              const auto strangers = static_cast<double>(std::max<Index>(1, cosines.size() - own.size()));
              return own.mean() - (cosines.sum() - own.sum()) / strangers;
            }
            return spearman({own.data(), tested.size()},
                            std::vector<double>(tested.ratings.begin(), tested.ratings.end()));
          }};
}

}  // namespace kenning
