#include "stages/merge_spaces.h"

#include <fmt/format.h>

#include "corpus/vector_file.h"
#include "io/parallel.h"
#include "kenning/error.h"
#include "stages/choose_words.h"

namespace kenning {
namespace {

constexpr Index kWordsForAxes = 25'000;

/// The count at which a vector learned from the corpus is half believed, where another source can stand in.
constexpr float kHalfBelievedCount = 20;

Matrix multiply(const Matrix& map, const Matrix& vectors) {
  Matrix result(map.rows(), vectors.cols());
  forEachRun(static_cast<size_t>(vectors.cols()), 4096, [&](size_t begin, size_t end) {
    const auto first = static_cast<Index>(begin);
    const auto count = static_cast<Index>(end - begin);
    result.middleCols(first, count).noalias() = map * vectors.middleCols(first, count);
  });
  return result;
}

/// A word's vector is the mean of its forms' vectors, since other tools keep "book" and "books" apart.
Space readOutside(const Path& path, const Lexis& lexis, const Folding& folding) {
  StringMap<std::vector<Scored>> uses;
  const auto words = static_cast<uint32_t>(lexis.words.size());
  for (const Form& form : lexis.forms) {
    const auto share =
        static_cast<float>(form.count + 1) / static_cast<float>(lexis.words[form.word].count + 1);
    uses[form.text].push_back({form.word, std::sqrt(share)});
  }
  for (uint32_t word = 0; word < words; ++word) uses[lexis.words[word].text].push_back({word, 1});
  for (uint32_t i = 0; i < lexis.phrases.size(); ++i) uses[lexis.phrases[i].text].push_back({words + i, 1});

  Space space{{}, words};
  SkipCounts skipped;
  readVectorFile(path, skipped, [&](std::string_view key, std::span<const float> values) {
    if (space.vectors.size() == 0)
      space.vectors.setZero(std::ssize(values), words + std::ssize(lexis.phrases));
    const auto found = uses.find(foldedKey(key, folding));
    if (found == uses.end()) return true;
    const Vector vector = Eigen::Map<const Vector>(values.data(), std::ssize(values)).stableNormalized();
    // Only a key's first row counts: later ones are rarer spellings, such as in capitals.
    for (const auto& [item, weight] : std::exchange(found->second, {}))
      space.vectors.col(item) += weight * vector;
    return true;
  });
  if (space.vectors.isZero(0))
    throw Error(errors::kBadInput, fmt::format("{} has none of the model's words", path.string()));
  normalizeColumns(space.vectors);
  return space;
}

void fillPhrasesWithSums(Space& space, const Lexis& lexis) {
  for (Index column = space.words; const ListedPhrase& listed : lexis.phrases) {
    auto vector = space.vectors.col(column++);
    if (vector.isZero(0))
      vector =
          (space.vectors.col(listed.phrase.dependent) + space.vectors.col(listed.phrase.head)).normalized();
  }
}

}  // namespace

void Space::center(const Lexis& lexis) {
  constexpr Index kLeastToAverage = 100;
  const auto groupOf = [&](Index column) {
    return column < words
               ? Index{0}
               : 1 + static_cast<Index>(lexis.phrases[static_cast<size_t>(column - words)].phrase.type);
  };
  Matrix sums = Matrix::Zero(vectors.rows(), kPhraseTypeCount + 1);
  Eigen::VectorXi counts = Eigen::VectorXi::Zero(sums.cols());
  for (Index column = 0; column < vectors.cols(); ++column) {
    if ((column >= kWordsForAxes && column < words) || vectors.col(column).isZero(0)) continue;
    sums.col(groupOf(column)) += vectors.col(column);
    ++counts[groupOf(column)];
  }
  for (Index column = 0; column < vectors.cols() && counts[0] >= kLeastToAverage; ++column) {
    const Index group = counts[groupOf(column)] >= kLeastToAverage ? groupOf(column) : 0;
    if (!vectors.col(column).isZero(0))
      vectors.col(column) -= sums.col(group) / static_cast<float>(counts[group]);
  }
  normalizeColumns(vectors);
}

void Space::project(Index dimensions, float whitening) {
  const auto common = vectors.leftCols(std::min(words, kWordsForAxes));
  Matrix axes = principalAxes(common, std::min(dimensions, vectors.rows()));
  // A few words say little about which axes are strong, and evening those out would only distort them.
  if (common.cols() > 10 * vectors.rows()) {
    constexpr float kLeastStrength = 0.01F;  // A weaker axis is noise, which evening out would raise.
    const Vector strengths = (axes * common).rowwise().norm();
    axes =
        (strengths.array() / strengths[0]).max(kLeastStrength).pow(-whitening).matrix().asDiagonal() * axes;
  }
  vectors = multiply(axes, vectors);
  normalizeColumns(vectors);
}

Space mergeSpaces(Matrix fromCorpus, const std::vector<Path>& vectorFiles, const Lexis& lexis,
                  const Folding& folding, const SpaceRecipe& recipe, uint32_t trainedDimensions) {
  // Wider than the model's, so that inference has more to draw on.
  const Index width = std::max<Index>(2 * Index{recipe.dimensions}, trainedDimensions);
  Space merged{std::move(fromCorpus), std::ssize(lexis.words)};
  const auto countOf = [&](Index column) {
    const auto i = static_cast<size_t>(column);
    return static_cast<float>(column < merged.words ? lexis.words[i].count
                                                    : lexis.phrases[i - lexis.words.size()].count);
  };
  for (Index i = 0; i < merged.vectors.cols(); ++i)
    merged.vectors.col(i) *= countOf(i) > 0 ? 1 / merged.vectors.col(i).norm() : 0;
  if (recipe.center) merged.center(lexis);
  if (vectorFiles.empty()) return merged;

  for (Index i = 0; i < merged.vectors.cols(); ++i)
    merged.vectors.col(i) *= countOf(i) / (countOf(i) + kHalfBelievedCount);
  for (size_t file = 0; file < vectorFiles.size(); ++file) {
    Space outside = readOutside(vectorFiles[file], lexis, folding);
    if (recipe.center) outside.center(lexis);
    if (outside.vectors.rows() > width) outside.project(width, 0);
    fillPhrasesWithSums(outside, lexis);
    const auto& weights = recipe.vectorWeights;
    merged.vectors.conservativeResize(merged.vectors.rows() + outside.vectors.rows(), outside.vectors.cols());
    merged.vectors.bottomRows(outside.vectors.rows()) =
        (file < weights.size() ? weights[file] : 1) * outside.vectors;
  }
  normalizeColumns(merged.vectors);
  if (merged.vectors.rows() > width) merged.project(width, 0);
  return merged;
}

}  // namespace kenning
