#include "train/network_weights.h"

#include <cmath>

namespace kenning {
namespace {

using Affine = NetworkWeights::Affine;
using Gru = NetworkWeights::Gru;

Index parameterCount(const NetworkShape& shape) {
  const Index hidden = shape.hidden;
  const Index pair = shape.pair;
  const Index gruInputs = shape.embedding + (shape.layers - 1) * 2 * hidden;
  return Index{shape.rows} * shape.embedding + 6 * hidden * (gruInputs + shape.layers * (hidden + 2)) +
         (shape.tags + 2 * pair) * (2 * hidden + 1) + pair * (Index{kDistanceBuckets} + 1) +
         shape.labels * (pair + 1);
}

Matrix forward(const Affine& layer, const Matrix& input) {
  Matrix output = layer.weights * input;
  output.colwise() += layer.biases.col(0);
  return output;
}

void addLayerGradient(const Matrix& input, const Matrix& outputGradient, Affine& gradient) {
  gradient.weights.noalias() += outputGradient * input.transpose();
  gradient.biases += outputGradient.rowwise().sum();
}

/// Returns the gradient with respect to the input.
Matrix backward(const Affine& layer, const Matrix& input, const Matrix& outputGradient, Affine& gradient) {
  addLayerGradient(input, outputGradient, gradient);
  return layer.weights.transpose() * outputGradient;
}

/// Zeros or 1 / (1 - rate), so that the expected value is kept.
Matrix dropoutMask(Index rows, Index columns, float rate, Random& random) {
  const auto threshold = static_cast<uint64_t>(rate * 256);
  const float kept = 256.0F / static_cast<float>(256 - threshold);
  Matrix mask(rows, columns);
  for (Index i = 0; i < mask.size(); i += 8) {
    const uint64_t bits = random.next();
    for (unsigned byte = 0; byte < 8; ++byte)
      mask(i + byte) = (bits >> 8 * byte & 255U) < threshold ? 0 : kept;
  }
  return mask;
}

/// One direction of one layer, with the activations that its backward pass needs.
class GruPass {
 public:
  GruPass(const Gru& gru, const Matrix& input, Index sentences, bool backwards)
      : gru_(gru),
        size_(gru.recurrent.weights.cols()),
        sentences_(sentences),
        backwards_(backwards),
        gates_(forward(gru.input, input)),
        recurrent_(3 * size_, input.cols()),
        previous_(size_, input.cols()),
        output_(size_, input.cols()) {
    for (Index step = 0; step * sentences_ < input.cols(); ++step) {
      auto gates = at(gates_, step).array();
      auto recurrent = at(recurrent_, step);
      auto previous = at(previous_, step);
      recurrent.colwise() = gru.recurrent.biases.col(0);
      if (step == 0) {
        previous.setZero();
      } else {
        previous = at(output_, step - 1);
        recurrent.noalias() += gru.recurrent.weights * previous;
      }
      gates.topRows(2 * size_) =
          ((gates.topRows(2 * size_) + recurrent.array().topRows(2 * size_)) * 0.5F).tanh() * 0.5F + 0.5F;
      auto candidate = gates.bottomRows(size_);
      candidate = (candidate + gates.topRows(size_) * recurrent.array().bottomRows(size_)).tanh();
      at(output_, step).array() = candidate + gates.middleRows(size_, size_) * (previous.array() - candidate);
    }
  }

  [[nodiscard]] const Matrix& output() const { return output_; }

  /// Overwrites the stored gates with their gradients, so it runs once.
  Matrix backpropagate(const Matrix& input, Matrix outputGradient, Gru& gradient) {
    Eigen::ArrayXXf candidateGradient;
    for (Index step = input.cols() / sentences_ - 1; step >= 0; --step) {
      auto gates = at(gates_, step).array();
      auto recurrent = at(recurrent_, step);
      auto reset = gates.topRows(size_);
      auto keep = gates.middleRows(size_, size_);
      auto candidate = gates.bottomRows(size_);
      const auto hidden = at(outputGradient, step).array();
      if (step > 0) at(outputGradient, step - 1).array() += hidden * keep;
      candidateGradient = hidden * (1 - keep) * (1 - candidate.square());
      keep = hidden * (at(previous_, step).array() - candidate) * keep * (1 - keep);
      recurrent.array().topRows(size_) =
          candidateGradient * recurrent.array().bottomRows(size_) * reset * (1 - reset);
      recurrent.array().middleRows(size_, size_) = keep;
      recurrent.array().bottomRows(size_) = candidateGradient * reset;
      reset = recurrent.array().topRows(size_);
      candidate = candidateGradient;
      if (step > 0) at(outputGradient, step - 1).noalias() += gru_.recurrent.weights.transpose() * recurrent;
    }
    addLayerGradient(previous_, recurrent_, gradient.recurrent);
    return backward(gru_.input, input, gates_, gradient.input);
  }

 private:
  Matrix::ColsBlockXpr at(Matrix& matrix, Index step) const {
    return matrix.middleCols(backwards_ ? matrix.cols() - (step + 1) * sentences_ : step * sentences_,
                             sentences_);
  }

  const Gru& gru_;
  Index size_;
  Index sentences_;
  bool backwards_;
  Matrix gates_, recurrent_, previous_, output_;
};

float classify(Matrix& scores, const SentenceBatch& batch, uint8_t LabelledToken::* answer) {
  float loss = 0;
  for (Index i = 0; i < scores.cols(); ++i)
    loss += softmaxGradient(scores.col(i), batch.tokens[static_cast<size_t>(i)].*answer);
  return loss;
}

/// The loss of the arcs and their labels. `partsGradient` starts as zeros.
float addPairGradient(const NetworkWeights& weights, const SentenceBatch& batch, const Matrix& parts,
                      Matrix& partsGradient, NetworkWeights& gradient) {
  const Index width = weights.shape.pair;
  const Index length = parts.cols() / batch.sentences;
  const auto columnOf = [&](Index token, Index position) {
    return position * batch.sentences + token % batch.sentences;
  };
  const auto bucketOf = [&](Index token, Index head) {
    return static_cast<Index>(
        distanceBucket(static_cast<size_t>(token / batch.sentences), static_cast<size_t>(head)));
  };
  const auto hiddenOf = [&](Index token, Index head) {
    return (parts.col(token).head(width) + parts.col(columnOf(token, head)).tail(width) +
            weights.distances.col(bucketOf(token, head)))
        .cwiseMax(0.0F);
  };
  const auto headOf = [&](Index token) { return Index{batch.tokens[static_cast<size_t>(token)].head}; };

  Matrix trueArcs(width, parts.cols());
  for (Index token = 0; token < parts.cols(); ++token) trueArcs.col(token) = hiddenOf(token, headOf(token));
  Matrix labelScores = forward(weights.labels, trueArcs);
  float loss = classify(labelScores, batch, &LabelledToken::label);
  const Matrix trueArcsGradient = backward(weights.labels, trueArcs, labelScores, gradient.labels);

  Matrix hidden(width, length);
  Vector scores(length);
  Vector change(width);
  for (Index token = 0; token < parts.cols(); ++token) {
    for (Index head = 0; head < length; ++head) hidden.col(head) = hiddenOf(token, head);
    scores.noalias() = hidden.transpose() * weights.arcWeights.col(0);
    loss += softmaxGradient(scores, headOf(token));
    gradient.arcWeights.col(0).noalias() += hidden * scores;
    for (Index head = 0; head < length; ++head) {
      constexpr float kNegligible = 1e-6F;
      if (head != headOf(token) && scores[head] < kNegligible) continue;
      change = scores[head] * weights.arcWeights.col(0);
      if (head == headOf(token)) change += trueArcsGradient.col(token);
      change.array() *= hidden.col(head).array().sign();
      partsGradient.col(token).head(width) += change;
      partsGradient.col(columnOf(token, head)).tail(width) += change;
      gradient.distances.col(bucketOf(token, head)) += change;
    }
  }
  return loss;
}

void writeAffine(const Affine& layer, ContainerWriter& out) {
  writeLayer(layer.weights, layer.biases.col(0), out);
}

template <class Integer>
void writeRounded(const MatrixView& values, float unit, ContainerWriter& out) {
  const float limit = std::numeric_limits<Integer>::max();
  out.array((values.array() / unit).round().min(limit).max(-limit).template cast<Integer>().eval());
}

}  // namespace

NetworkWeights::NetworkWeights(const NetworkShape& sizes)
    : shape(sizes),
      all(Vector::Zero(parameterCount(shape))),
      embeddings(take(shape.embedding, shape.rows)),
      grus(takeGrus()),
      tags(takeAffine(shape.tags, 2 * Index{shape.hidden})),
      pairParts(takeAffine(2 * Index{shape.pair}, 2 * Index{shape.hidden})),
      distances(take(shape.pair, kDistanceBuckets)),
      arcWeights(take(shape.pair, 1)),
      labels(takeAffine(shape.labels, shape.pair)) {}

NetworkWeights::View NetworkWeights::take(Index rows, Index columns) {
  return {all.data() + std::exchange(taken_, taken_ + rows * columns), rows, columns};
}

Affine NetworkWeights::takeAffine(Index outputs, Index inputs) {
  return {take(outputs, inputs), take(outputs, 1)};
}

std::vector<Gru> NetworkWeights::takeGrus() {
  std::vector<Gru> taken;
  const Index hidden = shape.hidden;
  for (uint32_t i = 0; i < 2 * shape.layers; ++i) {
    taken.push_back(
        {takeAffine(3 * hidden, i < 2 ? shape.embedding : 2 * hidden), takeAffine(3 * hidden, hidden)});
  }
  return taken;
}

void NetworkWeights::randomize(Random& random) {
  const auto fill = [&random](View& view, float deviation) {
    view = randomMatrix(view.rows(), view.cols(), deviation, random);
  };
  const auto fillLayer = [&fill](Affine& layer) {
    fill(layer.weights, 1 / std::sqrt(static_cast<float>(layer.weights.cols())));
  };
  fill(embeddings, 0.05F);
  embeddings.col(Features::kAbsent).setZero();
  for (Gru& gru : grus) {
    fillLayer(gru.input);
    fillLayer(gru.recurrent);
  }
  for (Affine* layer : {&tags, &pairParts, &labels}) fillLayer(*layer);
  fill(distances, 0.1F);
  fill(arcWeights, 0.2F);
}

float NetworkWeights::addGradient(const SentenceBatch& batch, float dropout, Random& random,
                                  NetworkWeights& gradient) const {
  const auto count = static_cast<Index>(batch.tokens.size());
  const Index hidden = shape.hidden;
  std::vector<Matrix> inputs{Matrix::Zero(shape.embedding, count)};
  for (Index i = 0; i < count; ++i) {
    for (const uint16_t row : batch.tokens[static_cast<size_t>(i)].features.rows)
      inputs[0].col(i) += embeddings.col(row);
  }
  std::vector<Matrix> masks;
  std::vector<GruPass> passes;
  for (size_t layer = 0; layer <= shape.layers; ++layer) {
    inputs[layer].array() *=
        masks.emplace_back(dropoutMask(inputs[layer].rows(), count, dropout, random)).array();
    if (layer == shape.layers) break;
    Matrix output(2 * hidden, count);
    output.topRows(hidden) =
        passes.emplace_back(grus[2 * layer], inputs[layer], batch.sentences, false).output();
    output.bottomRows(hidden) =
        passes.emplace_back(grus[2 * layer + 1], inputs[layer], batch.sentences, true).output();
    inputs.push_back(std::move(output));
  }

  Matrix tagScores = forward(tags, inputs.back());
  float loss = classify(tagScores, batch, &LabelledToken::tag);
  Matrix change = backward(tags, inputs.back(), tagScores, gradient.tags);
  const Matrix parts = forward(pairParts, inputs.back());
  Matrix partsGradient = Matrix::Zero(parts.rows(), count);
  loss += addPairGradient(*this, batch, parts, partsGradient, gradient);
  change += backward(pairParts, inputs.back(), partsGradient, gradient.pairParts);

  for (size_t layer = shape.layers; layer-- > 0;) {
    const Matrix above = change.cwiseProduct(masks[layer + 1]);
    change = passes[2 * layer].backpropagate(inputs[layer], above.topRows(hidden), gradient.grus[2 * layer]);
    change += passes[2 * layer + 1].backpropagate(inputs[layer], above.bottomRows(hidden),
                                                  gradient.grus[2 * layer + 1]);
  }
  change.array() *= masks[0].array();
  for (Index i = 0; i < count; ++i) {
    for (const uint16_t row : batch.tokens[static_cast<size_t>(i)].features.rows) {
      if (row != Features::kAbsent) gradient.embeddings.col(row) += change.col(i);
    }
  }
  return loss;
}

void NetworkWeights::write(ContainerWriter& out) const {
  constexpr float kArcWeightUnit = 1.0F / 256;
  out.value(shape);
  const float embeddingUnit = std::max(embeddings.cwiseAbs().maxCoeff(), 1e-6F) / INT8_MAX;
  writeRounded<int8_t>(embeddings, embeddingUnit, out);
  out.value(embeddingUnit);
  for (const Gru& gru : grus) {
    writeAffine(gru.input, out);
    writeAffine(gru.recurrent, out);
  }
  writeAffine(tags, out);
  writeAffine(pairParts, out);
  writeRounded<int16_t>(distances, Network::kPairUnit, out);
  writeRounded<int16_t>(arcWeights, kArcWeightUnit, out);
  writeAffine(labels, out);
}

}  // namespace kenning
