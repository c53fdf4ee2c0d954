#include "stages/dense_inference.h"

#include "io/parallel.h"

namespace kenning {
namespace {

constexpr Index kNeighborCandidates = 25'000;

/// Unit vectors as a space for `enrich`.
struct DenseRows {
  Matrix vectors;

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(vectors.cols()); }
  [[nodiscard]] Vector newSum() const { return Vector::Zero(vectors.rows()); }
  void add(Vector& sum, uint32_t word, float weight) const { sum += weight * vectors.col(word); }
  void store(uint32_t word, Vector& sum) {
    vectors.col(word) = sum.normalized();
    sum.setZero();
  }
};

std::vector<Scored> fromWordNet(const WordNetNeighbors& wordNet, uint32_t item,
                                const InferenceRecipe& settings) {
  std::vector<Scored> neighbors;
  const auto append = [&neighbors](const std::vector<Scored>& more, float weight) {
    for (const auto& [id, score] : more) neighbors.push_back({id, weight * score});
  };
  append(wordNet.synonyms(item), settings.synonyms);
  append(wordNet.related(item), settings.related);
  append(wordNet.definitions(item), settings.definitions);
  return neighbors;
}

/// A lemma's verb sense and its other one borrow from each other, so that a wrong tag costs little.
void shareBetweenSenses(DenseRows& rows, const Vocabulary& vocabulary, float weight) {
  enrich(
      rows,
      [&](uint32_t word) {
        const std::string_view lemma = vocabulary.lemma(word);
        const uint32_t other = lemma == vocabulary.text(word) ? vocabulary.findTagged(lemma, lemma, Tag::Verb)
                                                              : vocabulary.find(lemma);
        return other == word || other == kNone ? std::vector<Scored>() : std::vector<Scored>{{other, weight}};
      },
      1, false);
}

/// Lengthens what sets a word apart from its antonym, and keeps the topic that they share.
void separateAntonyms(DenseRows& rows, const WordNetNeighbors& wordNet, float weight) {
  constexpr float kLeastDistance = 0.3F;  // Between nearer opposites the direction is mostly noise.
  const Matrix before = rows.vectors;
  enrich(
      rows,
      [&](uint32_t word) {
        std::vector<Scored> pushes;
        for (const auto& [antonym, share] : wordNet.antonyms(word)) {
          const float push =
              weight * share / std::max(kLeastDistance, (before.col(word) - before.col(antonym)).norm());
          pushes.insert(pushes.end(), {{word, push}, {antonym, -push}});
        }
        return pushes;
      },
      1, false);
}

void inferFromNearest(DenseRows& rows, const NeighborLists& fromApt, const InferenceRecipe& settings) {
  const NeighborLists nearest =
      settings.retrieval == DenseRetrieval::Apt ? fromApt : denseNeighbors(rows.vectors, settings.neighbors);
  enrich(
      rows,
      [&](uint32_t word) {
        if (word >= nearest.size()) return std::vector<Scored>();
        const bool density = settings.retrieval == DenseRetrieval::Density;
        return withEqualWeights(nearest[word], density ? densityWindow(nearest[word]) : settings.neighbors);
      },
      settings.alpha > 0 ? std::optional(settings.alpha) : std::nullopt, settings.online);
}

}  // namespace

NeighborLists denseNeighbors(const MatrixView& words, size_t limit) {
  NeighborLists lists(static_cast<size_t>(words.cols()));
  const auto candidates = words.leftCols(std::min(words.cols(), kNeighborCandidates));
  forEachRun(lists.size(), 128, [&](size_t begin, size_t end) {
    Matrix scores =
        candidates.transpose() * words.middleCols(static_cast<Index>(begin), static_cast<Index>(end - begin));
    for (size_t word = begin; word < end; ++word) {
      const std::span column(scores.col(static_cast<Index>(word - begin)).data(),
                             static_cast<size_t>(scores.rows()));
      if (word < column.size()) column[word] = 0;
      lists[word] = bestOf(column, limit, 0);
    }
  });
  return lists;
}

void inferDense(Space& space, const Lexis& lexis, const Vocabulary& vocabulary,
                const WordNetNeighbors* wordNet, const NeighborLists& fromApt,
                const InferenceRecipe& settings, const SpaceRecipe& shape) {
  DenseRows rows{space.wordVectors()};
  shareBetweenSenses(rows, vocabulary, settings.otherSense);
  if (settings.neighbors > 0 && rows.size() > 100 * settings.neighbors)
    inferFromNearest(rows, fromApt, settings);
  if (wordNet != nullptr) {
    separateAntonyms(rows, *wordNet, settings.antonyms);
    enrich(rows, [&](uint32_t word) { return fromWordNet(*wordNet, word, settings); }, 1, false);
  }
  for (Index column = space.words; const ListedPhrase& listed : lexis.phrases) {
    const auto sumIn = [&listed](const Matrix& vectors) -> Vector {
      return (vectors.col(listed.phrase.dependent) + vectors.col(listed.phrase.head)).normalized();
    };
    auto vector = space.vectors.col(column);
    vector += sumIn(rows.vectors) - sumIn(space.vectors);
    if (wordNet != nullptr) {
      for (const auto& [word, weight] : fromWordNet(*wordNet, static_cast<uint32_t>(column), settings))
        vector += settings.phraseDefinitions * weight * rows.vectors.col(word);
    }
    ++column;
  }
  space.vectors.leftCols(space.words) = std::exchange(rows.vectors, {});
  normalizeColumns(space.vectors);
  if (shape.center) space.center(lexis);
  if (shape.center || space.vectors.rows() > shape.dimensions)
    space.project(shape.dimensions, shape.whitening);

  // Numbers share their contexts, so their digits must tell them apart. A word with no vector has only its
  // spelling.
  Vector spelling(space.vectors.rows());
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    const bool number = vocabulary.text(word).find_first_of("0123456789") != std::string_view::npos;
    if (!number && !space.vectors.col(word).isZero(0)) continue;
    spell(vocabulary.text(word), {spelling.data(), spelling.size()});
    space.vectors.col(word) =
        (space.vectors.col(word) + (number ? shape.spellingOfNumbers : 1) * spelling).normalized();
  }
}

}  // namespace kenning
