#include <numeric>

#include "support/testing.h"
#include "train/network_weights.h"

namespace kenning::testing {
namespace {

constexpr NetworkShape kShape{
    .rows = 12, .embedding = 16, .hidden = 16, .layers = 2, .pair = 16, .tags = 3, .labels = 2};

LabelledToken token(uint16_t row, uint8_t tag, uint8_t label, uint8_t head) {
  LabelledToken labelled{{}, tag, label, head};
  labelled.features.rows[0] = row;
  return labelled;
}

SentenceBatch oneSentence() { return {1, {token(1, 0, 1, 1), token(2, 1, 0, 1), token(3, 2, 1, 1)}}; }

}  // namespace

TEST_CASE("a layer computes a case worked on paper") {
  const OwnedContainer file =
      sectionOf([](ContainerWriter& out) { writeLayer(Matrix{{1, -1}, {0.5, 0}}, Vector{{10, 20}}, out); });
  SectionReader section = file->open("test");
  const Layer layer(section, 2, 2);
  const std::array<int16_t, 6> inputs = {3, 1, 0, 4, -2, -2};
  std::vector<float> out(3 * layer.stride());
  layer.apply(inputs.data(), 3, 0.5F, out.data());
  CHECK((out[0] == near(11) && out[1] == near(20.75)));
  CHECK((out[layer.stride()] == near(8) && out[2 * layer.stride() + 1] == near(19.5)));
}

TEST_CASE("a layer's sums are exact for any shape, weights and inputs") {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const size_t outputs = 1 + random.below(70);
    const size_t inputs = 2 * (1 + size_t{random.below(60)});
    const size_t count = 1 + random.below(3);
    const auto fill = [&]<class Integer>(std::vector<Integer>& values) {
      using Limits = std::numeric_limits<Integer>;
      for (Integer& value : values)
        value =
            std::array{Limits::min(), Limits::max(), static_cast<Integer>(random.next())}[random.below(3)];
    };
    std::vector<int8_t> weights(outputs * inputs);
    std::vector<int16_t> in(count * inputs);
    fill(weights);
    fill(in);
    const OwnedContainer file = sectionOf([&](ContainerWriter& out) {
      out.array(weights);
      out.array(std::vector<float>(outputs, 1));
      out.array(std::vector<float>(outputs, 0));
    });
    SectionReader section = file->open("test");
    const Layer layer(section, outputs, inputs);
    std::vector<float> expected(count * layer.stride());
    for (size_t item = 0; item < count; ++item) {
      for (size_t row = 0; row < outputs; ++row) {
        const auto sum = std::inner_product(&in[item * inputs], in.data() + (item + 1) * inputs,
                                            &weights[row * inputs], 0);
        expected[item * layer.stride() + row] = static_cast<float>(sum);
      }
    }
    std::vector<float> out(expected.size(), -1);
    layer.apply(in.data(), count, 1, out.data());
    CHECK(out == expected);
    CHECK(layer.weight(outputs - 1, inputs - 1) == static_cast<float>(weights.back()));
  }
}

TEST_CASE("the parser's gradient agrees with finite differences") {
  Random random(1);
  NetworkWeights weights(kShape);
  weights.randomize(random);
  REQUIRE(weights.labels.biases.data() + kShape.labels == weights.all.data() + weights.all.size());
  const SentenceBatch batch{2, {token(1, 0, 1, 1), token(4, 2, 0, 0), token(2, 1, 0, 1), token(5, 1, 1, 0)}};
  NetworkWeights gradient(kShape);
  NetworkWeights unused(kShape);
  weights.addGradient(batch, 0, random, gradient);
  for (const NetworkWeights::View* part :
       {&weights.embeddings, &weights.grus[0].recurrent.weights, &weights.grus[1].input.weights,
        &weights.grus[3].recurrent.biases, &weights.pairParts.weights, &weights.distances,
        &weights.arcWeights, &weights.labels.weights}) {
    const Index first = part->data() - weights.all.data();
    Index steepest = 0;
    gradient.all.segment(first, part->size()).cwiseAbs().maxCoeff(&steepest);
    const auto lossAfter = [&](float step) {
      weights.all[first + steepest] += step;
      return weights.addGradient(batch, 0, random, unused);
    };
    const float above = lossAfter(0.002F);
    const float slope = (above - lossAfter(-0.004F)) / 0.004F;
    lossAfter(0.002F);
    CHECK(gradient.all[first + steepest] == Catch::Approx(slope).epsilon(0.05).margin(0.001));
  }
}

TEST_CASE("the 8-bit network repeats what its floating-point twin learned") {
  Random random(1);
  NetworkWeights weights(kShape);
  weights.randomize(random);
  Adam optimizer(weights.all.size());
  for (int step = 0; step < 25; ++step) {
    NetworkWeights gradient(kShape);
    weights.addGradient(oneSentence(), 0, random, gradient);
    optimizer.step(weights.all, gradient.all, 0.02F);
  }
  const OwnedContainer file = sectionOf([&](ContainerWriter& out) { weights.write(out); });
  SectionReader section = file->open("test");
  const Network network(section);
  std::vector<Features> features;
  for (const LabelledToken& labelled : oneSentence().tokens) features.push_back(labelled.features);
  Network::State state;
  std::vector<int32_t> arcs;
  network.encode(features, state);
  network.scoreArcs(state, arcs);
  const auto best = [](auto scores) {
    return static_cast<size_t>(std::ranges::max_element(scores) - scores.begin());
  };
  for (size_t i = 0; i < 3; ++i) {
    CHECK(best(network.tagScores(state, i)) == i);
    CHECK(best(std::span(arcs).subspan(3 * i, 3)) == 1);
  }
}

}  // namespace kenning::testing
