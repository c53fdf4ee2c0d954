#include "train/encoder_weights.h"

namespace kenning {
namespace {

EncoderWeights::Map zeroMap(Index outputs, Index inputs) {
  return {Matrix::Zero(outputs, inputs), Matrix::Zero(outputs, 1)};
}

void readMap(const Layer& layer, EncoderWeights::Map& map) {
  readWeights(layer, 0, map.weights);
  map.biases = Eigen::Map<const Vector>(layer.biases().data(), map.biases.rows());
}

void writeMap(const EncoderWeights::Map& map, ContainerWriter& out) {
  writeLayer(map.weights, map.biases, out);
}

}  // namespace

EncoderWeights::EncoderWeights(const EncoderShape& shape)
    : signatureLengths(Matrix::Zero(kSignatureKinds, 1)),
      toState(zeroMap(shape.state, shape.dimensions)),
      layers(shape.layers, {zeroMap(2 * Index{shape.rank}, shape.state),
                            Matrix::Zero(shape.rank, Encoder::kGateParts), zeroMap(shape.state, shape.rank)}),
      toRoles(zeroMap(Encoder::kRoles, shape.state)),
      toGains(zeroMap(shape.dimensions, Encoder::kRoles)),
      fromState(Matrix::Zero(shape.dimensions, shape.state)) {}

EncoderWeights::EncoderWeights(const Encoder& stored)
    : EncoderWeights(
          EncoderShape{static_cast<uint32_t>(stored.dimensions), static_cast<uint32_t>(stored.stateWidth),
                       static_cast<uint32_t>(stored.rank), static_cast<uint32_t>(stored.layers.size())}) {
  std::ranges::copy(stored.signatureLengths, signatureLengths.data());
  readMap(stored.toState, toState);
  for (size_t i = 0; i < layers.size(); ++i) {
    readMap(stored.layers[i].factors, layers[i].factors);
    std::ranges::copy(stored.layers[i].gate, layers[i].gate.data());
    readMap(stored.layers[i].output, layers[i].output);
  }
  readMap(stored.toRoles, toRoles);
  readMap(stored.toGains, toGains);
  readWeights(stored.fromState, 0, fromState);
}

EncoderWeights EncoderWeights::start(const EncoderShape& shape, Random& random) {
  // With a gain of 1, a map keeps the mean square of its input.
  const auto fill = [&random](Matrix& weights, float gain) {
    weights = randomMatrix(weights.rows(), weights.cols(),
                           gain / std::sqrt(static_cast<float>(weights.cols())), random);
  };
  EncoderWeights weights(shape);
  weights.signatureLengths.setConstant(0.5F);
  fill(weights.toState.weights, 1);
  for (TensorLayer& layer : weights.layers) {
    fill(layer.factors.weights, 1);
    fill(layer.gate, 1);
    layer.gate.col(Encoder::kGateBias).setConstant(0.5F);
    fill(layer.output.weights, 0.3F);
  }
  fill(weights.toRoles.weights, 0.5F);
  weights.toRoles.weights.row(0).setZero();
  weights.toGains.biases.setOnes();
  return weights;
}

EncoderShape EncoderWeights::shape() const {
  const Index rank = layers.empty() ? static_cast<Index>(kWidthMultiple) : layers[0].gate.rows();
  return {static_cast<uint32_t>(fromState.rows()), static_cast<uint32_t>(fromState.cols()),
          static_cast<uint32_t>(rank), static_cast<uint32_t>(layers.size())};
}

std::vector<Matrix*> EncoderWeights::parts() {
  std::vector<Matrix*> all{&signatureLengths, &fromState};
  std::vector<Map*> maps{&toState, &toRoles, &toGains};
  for (TensorLayer& layer : layers) {
    all.push_back(&layer.gate);
    maps.insert(maps.end(), {&layer.factors, &layer.output});
  }
  for (Map* map : maps) all.insert(all.end(), {&map->weights, &map->biases});
  return all;
}

void EncoderWeights::write(ContainerWriter& out) const {
  out.array(signatureLengths);
  writeMap(toState, out);
  out.number(layers.size());
  for (const TensorLayer& layer : layers) {
    writeMap(layer.factors, out);
    out.array(layer.gate);
    writeMap(layer.output, out);
  }
  writeMap(toRoles, out);
  writeMap(toGains, out);
  writeLayer(fromState, Vector::Zero(fromState.rows()), out);
}

}  // namespace kenning
