#include "distil/targets.h"

#include <numeric>

namespace kenning {
namespace {

/// The maps and axes are fitted to at most this many texts, evenly spread.
constexpr size_t kSampleTexts = 60'000;
constexpr float kRidge = 1;

/// Whitening treats an axis as at least this strong, against the strongest.
constexpr float kLeastAxisEnergy = 1e-3F;

/// What the base model makes of texts.
class BaseVectors {
 public:
  BaseVectors(const Engine* base, const Vocabulary& vocabulary) : base_(base) {
    const size_t dimensions = base == nullptr ? 0 : base->dense.dimensions;
    words.setZero(static_cast<Index>(widthFor(dimensions)), vocabulary.size());
    weights_.setZero(words.cols());
    for (uint32_t word = 0; word < vocabulary.size() && base != nullptr; ++word) {
      const uint32_t old = base->vocabulary.find(vocabulary.text(word));
      if (old == kNone) continue;
      base->dense.wordVectors.decode(old, 1, {words.col(word).data(), words.rows()});
      weights_[word] = base->vocabulary.weight(old);
    }
    fromTeachers.setZero(words.rows(), 0);
  }

  /// Unit vectors. What the teachers say of a text stands in for the words that the base lacks.
  [[nodiscard]] Matrix of(std::span<const Terms> terms, const Matrix& taught) const {
    Matrix vectors = Matrix::Zero(words.rows(), std::ssize(terms));
    for (size_t i = 0; i < terms.size() && base_ != nullptr; ++i) {
      auto vector = vectors.col(static_cast<Index>(i));
      float missing = 0;
      for (const Term& term : terms[i]) {
        const bool known = term.word != kNone && weights_[term.word] > 0;
        missing += known ? 0 : 1;
        if (known) vector += weights_[term.word] * words.col(term.word);
      }
      if (missing > 0 && fromTeachers.cols() > 0) {
        vector += std::sqrt(missing) * (fromTeachers * taught.col(static_cast<Index>(i))).normalized();
      }
    }
    normalizeColumns(vectors);
    return vectors;
  }

  Matrix words;
  Matrix fromTeachers;

 private:
  const Engine* base_;
  Vector weights_;
};

/// An affine map from the teachers' and the base's vectors, one above the other.
struct Projection {
  Matrix axes;
  Vector mean;

  [[nodiscard]] Matrix operator()(const Matrix& taught, const Matrix& based) const {
    Matrix targets = axes.leftCols(taught.rows()) * taught + axes.rightCols(based.rows()) * based;
    targets.colwise() -= axes * mean;
    normalizeColumns(targets);
    return targets;
  }
};

Projection ontoMainAxes(const Matrix& taught, const Matrix& based, const Recipe& recipe) {
  const float baseShare = based.rows() == 0 ? 0 : recipe.encoder.baseShare;
  Vector lengths(taught.rows() + based.rows());
  lengths << Vector::Constant(taught.rows(), std::sqrt(1 - baseShare)),
      Vector::Constant(based.rows(), std::sqrt(baseShare));
  Matrix joined(lengths.size(), taught.cols());
  joined << taught, based;
  const Vector mean = joined.rowwise().mean();
  joined = lengths.asDiagonal() * (joined.colwise() - mean);
  const Matrix axes = principalAxes(joined, recipe.encoder.dimensions);
  const Vector energies = (axes * joined).rowwise().squaredNorm();
  const float least = std::max(kLeastAxisEnergy * energies[0], Encoder::kLeastEnergy);
  const Vector evening = energies.cwiseMax(least).array().pow(-recipe.encoder.whitening / 2);
  return {evening.asDiagonal() * axes * lengths.asDiagonal(), mean};
}

}  // namespace

Targets findTargets(const Teachers& teachers, const DraftReader& reader, const Engine* base,
                    const Recipe& recipe) {
  const std::vector<std::string>& texts = teachers.texts;
  std::vector<uint32_t> sample(std::min(kSampleTexts, texts.size()));
  std::vector<std::string> sampleTexts;
  for (size_t i = 0; i < sample.size(); ++i)
    sampleTexts.push_back(texts[sample[i] = static_cast<uint32_t>(i * texts.size() / sample.size())]);
  const std::vector<Terms> sampleTerms = reader.read(sampleTexts);
  const Matrix taught = teachers.vectorsOf(sample);
  BaseVectors baseVectors(base, reader.vocabulary());
  baseVectors.fromTeachers = fitLinearMap(taught, baseVectors.of(sampleTerms, taught), kRidge);
  const Matrix based = baseVectors.of(sampleTerms, taught);
  const Projection project = ontoMainAxes(taught, based, recipe);

  Targets targets{Lessons::Targets(project.axes.rows(), std::ssize(texts)),
                  fitLinearMap(based, project(taught, based), kRidge) * baseVectors.words};
  normalizeColumns(targets.baseWords);
  const auto fill = [&](size_t first, const std::vector<Terms>& terms) {
    std::vector<uint32_t> run(terms.size());
    std::ranges::iota(run, first);
    const Matrix vectors = teachers.vectorsOf(run);
    targets.vectors.middleCols(static_cast<Index>(first), vectors.cols()) =
        project(vectors, baseVectors.of(terms, vectors)).cast<Eigen::half>();
    return true;
  };
  reader.readRuns(texts, fill, [](bool) {});
  return targets;
}

void addSignatures(Lessons& lessons, const RowTable& rows, std::array<float, kSignatureKinds> lengths) {
  constexpr size_t kTextsInRun = 4096;
  forEachRun(static_cast<size_t>(lessons.targets.cols()), kTextsInRun, [&](size_t first, size_t last) {
    Vector signature(lessons.targets.rows());
    Vector sum(signature.size());
    for (auto text = static_cast<uint32_t>(first); text < last; ++text) {
      float energy = 0;  // Of the text's weighted sum, if its words were unrelated.
      sum.setZero();
      for (auto [term, end] = lessons.termsOf(text); term < end; ++term) {
        const SignatureKind kind = lessons.input.signatureKind(term);
        if (kind == SignatureKind::None) {
          energy += std::pow(Encoder::softplus(rows.weights[lessons.input.rows(term)[0]]), 2.0F);
          continue;
        }
        lessons.input.writeSignature(term, {signature.data(), signature.size()});
        sum += lengths[static_cast<size_t>(kind)] * signature;
        ++energy;
      }
      if (sum.isZero(0)) continue;
      sum += std::sqrt(energy) * lessons.targets.col(text).cast<float>();
      lessons.targets.col(text) = sum.normalized().cast<Eigen::half>();
    }
  });
}

}  // namespace kenning
