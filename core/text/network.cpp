#include "text/network.h"

#include "simd/activation.h"

namespace kenning {
namespace {

using namespace simd;

constexpr float kHiddenUnit = 1.0F / 2048;

/// `input` and `recurrent` hold the reset, update and candidate terms, in that order. `input` is spent.
void stepGru(float* input, const float* recurrent, size_t size, float* hidden) {
  const auto at = [](const float* values) { return hn::LoadU(Floats(), values); };
  // A loop of their own: the candidate waits for its gate, and the processor overlaps only short chains.
  for (size_t i = 0; i < 2 * size; i += kLanes)
    hn::StoreU(sigmoid(hn::Add(at(input + i), at(recurrent + i))), Floats(), input + i);
  for (size_t i = 0; i < size; i += kLanes) {
    const auto reset = at(input + i);
    const auto keep = at(input + size + i);
    const auto candidate =
        tanh(hn::Add(at(input + 2 * size + i), hn::Mul(reset, at(recurrent + 2 * size + i))));
    hn::StoreU(hn::Add(candidate, hn::Mul(keep, hn::Sub(at(hidden + i), candidate))), Floats(), hidden + i);
  }
}

NetworkShape readShape(SectionReader& section) {
  const auto shape = section.value<NetworkShape>();
  const auto isWidth = [](uint32_t width) { return width > 0 && width <= 512 && width % 16 == 0; };
  const auto isCount = [](uint32_t count, uint32_t most) { return count > 0 && count <= most; };
  section.require(isCount(shape.rows, UINT16_MAX) && isWidth(shape.embedding) && isWidth(shape.hidden) &&
                      isWidth(shape.pair) && isCount(shape.layers, 8) && isCount(shape.tags, 256) &&
                      isCount(shape.labels, 256),
                  "the network has an unusable shape");
  return shape;
}

}  // namespace

Network::Network(SectionReader& section) : shape_(readShape(section)) {
  const size_t hidden = shape_.hidden;
  embeddings_ = section.array<int8_t>(uint64_t{shape_.rows} * shape_.embedding);
  embeddingUnit_ = section.value<float>();
  for (uint32_t i = 0; i < 2 * shape_.layers; ++i) {
    Layer input(section, 3 * hidden, i < 2 ? shape_.embedding : 2 * hidden);
    grus_.push_back({std::move(input), Layer(section, 3 * hidden, hidden)});
  }
  tags_ = Layer(section, shape_.tags, 2 * hidden);
  pairParts_ = Layer(section, 2 * size_t{shape_.pair}, 2 * hidden);
  distances_ = section.array<int16_t>(kDistanceBuckets * shape_.pair);
  arcWeights_ = section.array<int16_t>(shape_.pair);
  labels_ = Layer(section, shape_.labels, shape_.pair);
}

void Network::embed(std::span<const Features> sentence, State& state) const {
  const size_t width = shape_.embedding;
  state.input.resize(sentence.size() * width);
  for (size_t token = 0; token < sentence.size(); ++token) {
    for (size_t i = 0; i < width; i += 2 * kLanes) {
      auto sum = hn::Zero(Shorts());
      for (const size_t row : sentence[token].rows)
        sum = hn::Add(sum, loadShorts(&embeddings_[row * width + i]));
      hn::StoreU(sum, Shorts(), &state.input[token * width + i]);
    }
  }
}

void Network::runGru(const Gru& gru, bool backwards, float inputUnit, State& state) const {
  const size_t size = shape_.hidden;
  state.gates.resize(state.length * gru.input.stride());
  gru.input.apply(state.input.data(), state.length, inputUnit, state.gates.data());
  state.hidden.assign(size, 0);
  state.recurrent.resize(gru.recurrent.stride());
  const int16_t* previous = nullptr;
  for (size_t step = 0; step < state.length; ++step) {
    const size_t token = backwards ? state.length - 1 - step : step;
    if (previous != nullptr) gru.recurrent.apply(previous, 1, kHiddenUnit, state.recurrent.data());
    const float* recurrent = previous != nullptr ? state.recurrent.data() : gru.recurrent.biases().data();
    stepGru(&state.gates[token * gru.input.stride()], recurrent, size, state.hidden.data());
    int16_t* fixed = &state.output[(2 * token + (backwards ? 1 : 0)) * size];
    toFixedPoint(state.hidden.data(), size, 1 / kHiddenUnit, fixed);
    previous = fixed;
  }
}

void Network::encode(std::span<const Features> sentence, State& state) const {
  state.length = sentence.size();
  embed(sentence, state);
  for (size_t layer = 0; layer < shape_.layers; ++layer) {
    state.output.resize(state.length * 2 * shape_.hidden);
    const float unit = layer == 0 ? embeddingUnit_ : kHiddenUnit;
    runGru(grus_[2 * layer], false, unit, state);
    runGru(grus_[2 * layer + 1], true, unit, state);
    std::swap(state.input, state.output);
  }
  state.tagScores.resize(state.length * tags_.stride());
  tags_.apply(state.input.data(), state.length, kHiddenUnit, state.tagScores.data());
  if (state.length == 1) return;
  state.gates.resize(state.length * pairParts_.stride());
  state.pairParts.resize(state.gates.size());
  pairParts_.apply(state.input.data(), state.length, kHiddenUnit, state.gates.data());
  toFixedPoint(state.gates.data(), state.gates.size(), 1 / kPairUnit, state.pairParts.data());
}

std::span<const float> Network::tagScores(const State& state, size_t token) const {
  return {&state.tagScores[token * tags_.stride()], shape_.tags};
}

template <class Visit>
HWY_INLINE void Network::visitPairLayer(const State& state, size_t dependent, size_t head,
                                        const Visit& visit) const {
  const size_t width = shape_.pair;
  const int16_t* asDependent = &state.pairParts[2 * dependent * width];
  const int16_t* asHead = &state.pairParts[(2 * head + 1) * width];
  const int16_t* distance = &distances_[distanceBucket(dependent, head) * width];
  for (size_t i = 0; i < width; i += 2 * kLanes) {
    const auto pair = hn::SaturatedAdd(hn::LoadU(Shorts(), asDependent + i), hn::LoadU(Shorts(), asHead + i));
    visit(i, hn::Max(hn::SaturatedAdd(pair, hn::LoadU(Shorts(), distance + i)), hn::Zero(Shorts())));
  }
}

void Network::scoreArcs(const State& state, std::vector<int32_t>& scores) const {
  // Dropping low bits leaves room for the decoder to add up a whole sentence's scores.
  constexpr int kDroppedBits = 9;
  scores.resize(state.length * state.length);
  for (size_t dependent = 0; dependent < state.length; ++dependent) {
    for (size_t head = 0; head < state.length; ++head) {
      auto sum = hn::Zero(Ints());
      visitPairLayer(state, dependent, head, [&](size_t i, auto hidden) {
        sum = hn::Add(sum, hn::WidenMulPairwiseAdd(Ints(), hidden, hn::LoadU(Shorts(), &arcWeights_[i])));
      });
      scores[dependent * state.length + head] = hn::ReduceSum(Ints(), sum) >> kDroppedBits;
    }
  }
}

void Network::scoreLabels(std::span<const uint32_t> heads, State& state) const {
  state.pairHidden.resize(state.length * shape_.pair);
  size_t arcs = 0;
  for (size_t token = 0; token < state.length; ++token) {
    if (heads[token] == token) continue;
    int16_t* out = &state.pairHidden[arcs++ * shape_.pair];
    visitPairLayer(state, token, heads[token],
                   [out](size_t i, auto hidden) { hn::StoreU(hidden, Shorts(), out + i); });
  }
  state.labelScores.resize(state.length * labels_.stride());
  labels_.apply(state.pairHidden.data(), arcs, kPairUnit, state.labelScores.data());
}

std::span<const float> Network::labelScores(const State& state, size_t arc) const {
  return {&state.labelScores[arc * labels_.stride()], shape_.labels};
}

}  // namespace kenning
