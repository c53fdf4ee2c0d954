#include "eval/job_measures.h"

#include <map>

#include "io/parallel.h"

namespace kenning {
namespace {

constexpr size_t kItemsInRun = 16;
constexpr int kRestarts = 50;
constexpr int kMostRounds = 100;

using Labelled = std::span<const Benchmark::Candidate>;

Index labelCount(Labelled examples) {
  return std::ranges::max(examples, {}, &Benchmark::Candidate::label).label + 1;
}

struct Grouping {
  std::vector<uint32_t> groups;
  float spread = HUGE_VALF;  ///< The sum of squared distances from the groups' means.
};

/// Lloyd's algorithm from the seeds of k-means++, on the points' inner products.
Grouping kMeans(const Matrix& products, Index count, Random& random) {
  const Index points = products.cols();
  Matrix distances(points, count);
  Vector nearest = Vector::Ones(points);
  for (Index group = 0; group < count; ++group) {
    Index seed = 0;
    for (float left = random.uniform() * nearest.sum(); seed + 1 < points && (left -= nearest[seed]) >= 0;)
      ++seed;
    distances.col(group) =
        ((products.diagonal() - 2 * products.col(seed)).array() + products(seed, seed)).max(0);
    nearest = distances.leftCols(group + 1).rowwise().minCoeff();
  }
  Grouping result;
  for (int round = 0; round < kMostRounds; ++round) {
    Grouping next{std::vector<uint32_t>(static_cast<size_t>(points)), 0};
    Matrix members = Matrix::Zero(points, count);
    for (Index point = 0; uint32_t& group : next.groups) {
      next.spread += distances.row(point).minCoeff(&group);
      members(point++, group) = 1;
    }
    if (std::exchange(result, next).groups == next.groups) break;
    const Vector sizes = members.colwise().sum().cwiseMax(1);
    members *= sizes.cwiseInverse().asDiagonal();
    const Matrix withMeans = products * members;
    distances = ((-2 * withMeans).colwise() + products.diagonal()).rowwise() +
                members.cwiseProduct(withMeans).colwise().sum();
  }
  return result;
}

template <class Key>
double entropyOf(const std::map<Key, double>& shares) {
  double entropy = 0;
  for (const auto& [key, share] : shares) entropy -= share * std::log(share);
  return entropy;
}

}  // namespace

std::vector<double> scoreSearches(const Benchmark& benchmark, const Similarity& similarity) {
  std::vector<double> results(benchmark.searches.size());
  forEachRun(results.size(), kItemsInRun, [&](size_t begin, size_t end) {
    std::vector<float> scores(benchmark.candidates.size());
    for (size_t i = begin; i < end; ++i) {
      const Benchmark::Search& search = benchmark.searches[i];
      std::ranges::transform(benchmark.candidates, scores.begin(), [&](const auto& candidate) {
        return static_cast<float>(similarity(search.text, candidate.text));
      });
      const std::vector<Scored> best = bestOf(scores, benchmark.places, -HUGE_VALF);
      const auto first = std::ranges::find_first_of(best, search.right, {}, &Scored::id);
      results[i] = first == best.end() ? 0 : 1 / static_cast<double>(first - best.begin() + 1);
    }
  });
  return results;
}

std::vector<double> scoreRouting(const Benchmark& benchmark, const Similarity& similarity) {
  const Labelled examples = benchmark.examples;
  Vector energies = Vector::Zero(labelCount(examples));
  for (const auto& a : examples) {
    for (const auto& b : examples)
      energies[a.label] += a.label == b.label ? static_cast<float>(similarity(a.text, b.text)) : 0;
  }
  std::vector<Scored> order;
  std::vector<double> results;
  for (const auto& [text, label] : benchmark.tests) {
    Vector sums = Vector::Zero(energies.size());
    for (const auto& example : examples)
      sums[example.label] += static_cast<float>(similarity(text, example.text));
    uint32_t best = 0;
    const float score =
        sums.cwiseQuotient(energies.cwiseMax(Encoder::kLeastEnergy).cwiseSqrt()).maxCoeff(&best);
    order.push_back({static_cast<uint32_t>(results.size()), -score});
    results.push_back(best == label ? 1 : 0);
  }
  keepBest(order, order.size());
  const auto ifRefused = [&](const Scored& test) {
    return benchmark.tests[test.id].label == kNone ? 1.0 : 0.0;
  };
  size_t refused = 0;
  double gain = 0;
  double bestGain = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    gain += ifRefused(order[i]) - results[order[i].id];
    // No threshold parts equal scores.
    if (gain > bestGain && (i + 1 == order.size() || order[i + 1].score != order[i].score))
      std::tie(bestGain, refused) = std::pair(gain, i + 1);
  }
  for (const Scored& test : std::span(order).first(refused)) results[test.id] = ifRefused(test);
  return results;
}

std::vector<uint32_t> groupExamples(const Benchmark& benchmark, const Similarity& similarity) {
  const Labelled examples = benchmark.examples;
  const Matrix products =
      Matrix::NullaryExpr(std::ssize(examples), std::ssize(examples), [&](Index a, Index b) {
        return static_cast<float>(
            similarity(examples[static_cast<size_t>(a)].text, examples[static_cast<size_t>(b)].text));
      });
  std::vector<Grouping> tries(kRestarts);
  forEachRun(tries.size(), 1, [&](size_t attempt, size_t) {
    Random random(1, attempt);
    tries[attempt] = kMeans(products, labelCount(examples), random);
  });
  return std::ranges::min(tries, {}, &Grouping::spread).groups;
}

double normalizedMutualInformation(std::span<const uint32_t> a, std::span<const uint32_t> b) {
  std::array<std::map<uint32_t, double>, 2> shares;
  std::map<std::pair<uint32_t, uint32_t>, double> joint;
  for (size_t i = 0; i < a.size(); ++i) {
    for (double* share : {&shares[0][a[i]], &shares[1][b[i]], &joint[{a[i], b[i]}]})
      *share += 1 / static_cast<double>(a.size());
  }
  const double entropies = entropyOf(shares[0]) + entropyOf(shares[1]);
  return joint.size() == 1 ? 1 : 2 * (entropies - entropyOf(joint)) / entropies;
}

}  // namespace kenning
