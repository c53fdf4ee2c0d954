#include "eval/evaluate.h"

#include <map>
#include <numeric>

#include "eval/job_measures.h"
#include "io/parallel.h"

namespace kenning {
namespace {

using Group = std::vector<size_t>;
using Statistic = std::function<double(std::span<const size_t>)>;

double meanOf(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

std::map<std::optional<PhraseType>, Group> pairsByType(const Benchmark& benchmark) {
  std::map<std::optional<PhraseType>, Group> groups;
  for (size_t i = 0; i < benchmark.pairs.size(); ++i)
    groups[benchmark.texts[benchmark.pairs[i].a].type].push_back(i);
  return groups;
}

/// Ties count against the model: among equal scores, wrong candidates come first.
double scoreQuestion(const Benchmark& benchmark, const Benchmark::Question& question,
                     const Similarity& similarity) {
  std::vector<std::pair<double, bool>> order;
  for (const auto& [text, label] : std::span(benchmark.candidates).subspan(question.first, question.count))
    order.emplace_back(-similarity(question.text, text), label == question.label);
  if (!benchmark.ranksAll) return std::ranges::min(order).second ? 1 : 0;
  std::ranges::sort(order);
  std::vector<double> precisions;
  for (size_t i = 0; i < order.size(); ++i) {
    if (order[i].second)
      precisions.push_back(static_cast<double>(precisions.size() + 1) / static_cast<double>(i + 1));
  }
  return meanOf(precisions);
}

Measure meanMeasure(const char* name, const std::vector<double>& scores, size_t resamples) {
  Group all(scores.size());
  std::ranges::iota(all, 0);
  const auto mean = [&](std::span<const size_t> sample) {
    return std::transform_reduce(sample.begin(), sample.end(), 0.0, std::plus(),
                                 [&](size_t i) { return scores[i]; }) /
           static_cast<double>(sample.size());
  };
  return {"all", name, bootstrap({&all, 1}, resamples, mean)};
}

/// For a set that is not of rated pairs.
Measure evaluateTask(const Benchmark& benchmark, const Similarity& similarity, size_t resamples) {
  if (!benchmark.searches.empty())
    return meanMeasure(benchmark.places > 1 ? "mrr" : "accuracy", scoreSearches(benchmark, similarity),
                       resamples);
  if (!benchmark.tests.empty())
    return meanMeasure("accuracy", scoreRouting(benchmark, similarity), resamples);
  if (!benchmark.examples.empty()) {
    const auto labels = std::views::transform(benchmark.examples, &Benchmark::Candidate::label);
    const double value = normalizedMutualInformation(groupExamples(benchmark, similarity),
                                                     std::vector(labels.begin(), labels.end()));
    return {"all", "nmi", {value, value, value}};  // Resampling would raise it, so it has no interval.
  }
  std::vector<double> scores;
  for (const Benchmark::Question& question : benchmark.questions)
    scores.push_back(scoreQuestion(benchmark, question, similarity));
  return meanMeasure(benchmark.ranksAll ? "map" : "accuracy", scores, resamples);
}

}  // namespace

Similarity similarityOf(Matrix vectors) {
  return
      [vectors = std::move(vectors)](uint32_t a, uint32_t b) { return vectors.col(a).dot(vectors.col(b)); };
}

Similarity similarityOf(std::vector<SparseVector> vectors) {
  return [vectors = std::move(vectors)](uint32_t a, uint32_t b) { return dot(vectors[a], vectors[b]); };
}

Similarity similarityOf(const Benchmark& benchmark, const Engine& model, Query query, bool givenTypes) {
  const bool sparse = query.sparse() != nullptr;
  std::vector<SparseVector> sparseVectors(benchmark.texts.size());
  Matrix denseVectors(static_cast<Index>(widthFor(model.dense.dimensions)), std::ssize(benchmark.texts));
  forEachRun(benchmark.texts.size(), 64, [&](size_t begin, size_t end) {
    Scratch scratch;
    for (size_t i = begin; i < end; ++i) {
      const auto& [text, type] = benchmark.texts[i];
      const Query typed{query.method, givenTypes && type ? type : query.type};
      if (sparse) {
        sparseVectors[i] = model.embedSparse(text, typed, scratch);
      } else {
        denseVectors.col(static_cast<Index>(i)) = model.embed(text, typed, scratch);
      }
    }
  });
  return sparse ? similarityOf(std::move(sparseVectors)) : similarityOf(std::move(denseVectors));
}

std::vector<Measure> evaluate(const Benchmark& benchmark, const Similarity& similarity, size_t resamples) {
  if (benchmark.pairs.empty()) return {evaluateTask(benchmark, similarity, resamples)};
  std::vector<double> scores;
  for (const Benchmark::Pair& pair : benchmark.pairs) scores.push_back(similarity(pair.a, pair.b));
  const auto correlation = [&](auto* correlate, bool pooled) -> Statistic {
    return [&, correlate, pooled](std::span<const size_t> sample) {
      std::vector<double> model;
      std::vector<double> human;
      for (const size_t i : sample) {
        const std::vector<double>& ratings = benchmark.pairs[i].ratings;
        if (pooled) {
          human.append_range(ratings);
        } else {
          human.push_back(meanOf(ratings));
        }
        model.resize(human.size(), scores[i]);
      }
      return correlate(model, human);
    };
  };
  std::vector<std::pair<std::string, Statistic>> statistics{{"spearman", correlation(spearman, false)},
                                                            {"pearson", correlation(pearson, false)}};
  if (std::ranges::any_of(benchmark.pairs, [](const auto& pair) { return pair.ratings.size() > 1; })) {
    statistics.emplace_back("pooled", correlation(spearman, true));
  }
  std::vector<Measure> measures;
  std::vector<Group> groups;
  const auto byType = pairsByType(benchmark);
  for (const auto& [type, group] : byType) {
    groups.push_back(group);
    if (!type || byType.size() == 1) continue;
    for (const auto& [name, statistic] : statistics) {
      measures.push_back(
          {std::string(shapeOf(*type).name), name, bootstrap({&group, 1}, resamples, statistic)});
    }
  }
  for (const auto& [name, statistic] : statistics)
    measures.push_back({"all", name, bootstrap(groups, resamples, statistic)});
  return measures;
}

double valueOf(const std::vector<Measure>& measures, std::string_view group, std::string_view name) {
  for (const Measure& measure : measures) {
    if (measure.group == group && measure.name == name) return measure.estimate.value;
  }
  throw Error(errors::kBadInput, "this set gives no " + std::string(name) + " for " + std::string(group));
}

KnownShare coverageOf(const Benchmark& benchmark, const Engine& model) {
  Scratch scratch;
  Reading& reading = scratch.reading;
  std::vector<double> known;
  std::vector<double> rightTypes;
  for (const auto& [text, type] : benchmark.texts) {
    model.readTerms(text, {}, scratch);
    known.push_back(hasUnknownWord(scratch.terms) ? 0 : 1);
    if (!type || !model.analyzer.hasParser()) continue;
    model.reader.readTree(text, {}, reading);
    rightTypes.push_back(
        reading.tokens.size() == 2 && (reading.typeAt(shapeOf(*type).headFirst ? 1 : 0) == type) ? 1 : 0);
  }
  return {meanOf(known), rightTypes.empty() ? std::nullopt : std::optional(meanOf(rightTypes))};
}

std::vector<Disagreement> worstPairs(const Benchmark& benchmark, const Similarity& similarity, size_t count) {
  std::vector<Disagreement> all;
  for (const auto& [type, group] : pairsByType(benchmark)) {
    std::vector<double> model;
    std::vector<double> human;
    for (const size_t i : group) {
      model.push_back(-similarity(benchmark.pairs[i].a, benchmark.pairs[i].b));
      human.push_back(-meanOf(benchmark.pairs[i].ratings));
    }
    model = ranksOf(model);
    human = ranksOf(human);
    for (size_t i = 0; i < group.size(); ++i) all.push_back({group[i], model[i], human[i]});
  }
  std::ranges::stable_sort(all, std::greater(), [](const Disagreement& pair) {
    return std::abs(pair.modelRank - pair.humanRank);
  });
  all.resize(std::min(count, all.size()));
  return all;
}

}  // namespace kenning
