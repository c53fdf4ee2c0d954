#include "jobs/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kenning {
namespace {

/// How many texts of no label are expected, for each that has one. More labels leave fewer out.
float oddsOfNone(size_t labels) { return 0.7F * std::pow(static_cast<float>(labels), -0.35F); }

/// How strongly the weights are pulled back to where they start, against one trial.
constexpr float kStiffness = 1;
constexpr int kSteps = 200;

/// Roots spread out the low outputs, among which "none" is decided.
std::array<float, 4> featuresOf(const Calibration::Outputs& outputs) {
  const auto root = [](float output) { return std::sqrt(std::max(0.0F, output)); };
  return {1, root(outputs.best), root(outputs.second), root(outputs.none)};
}

}  // namespace

/// Fitted to sets of 2 to 95 labels, with 1 to 12 examples of each, drawn from three kinds of message.
Calibration::Weights Calibration::startingWeights(size_t labels, size_t examples) {
  constexpr float kMostExamplesFitted = 12;
  const float manyLabels = std::log(static_cast<float>(labels));
  const float manyExamples =
      std::log(std::min(kMostExamplesFitted, static_cast<float>(examples) / static_cast<float>(labels)));
  return {{{0, 0, 0, 0},
           {-0.1F + 0.25F * manyLabels + 0.1F * manyExamples, -15, 14, 0},
           {3.3F + std::log(oddsOfNone(labels)) + 0.33F * manyLabels + 1.2F * manyExamples, -15, 5.5F, 7}}};
}

Calibration::Calibration(size_t labels, size_t examples, std::span<const Trial> trials) {
  const Weights start = startingWeights(labels, examples);
  weights_ = start;
  const auto outsiders = static_cast<float>(std::ranges::count(trials, kNone, &Trial::outcome));
  const float insiders = static_cast<float>(trials.size()) - outsiders;
  if (insiders == 0 || outsiders == 0) return;
  // Gradient descent with momentum, by a step that is safe for features of about length 1.
  constexpr float kMomentum = 0.92F;
  const float rate = 1 / (kStiffness + insiders / 3);
  const float weightOfNone = oddsOfNone(labels) * insiders / outsiders;
  Weights velocity{};
  for (int step = 0; step < kSteps; ++step) {
    Weights gradient{};
    for (const auto& [outputs, outcome] : trials) {
      const auto chances = chancesOf(outputs);
      const auto features = featuresOf(outputs);
      const float weight = outcome == kNone ? weightOfNone : 1;
      for (size_t own = kWrong; own < kOutcomes; ++own) {
        for (size_t at = 0; at < kFeatures; ++at)
          gradient[own][at] += weight * (chances[own] - (own == outcome ? 1.0F : 0.0F)) * features[at];
      }
    }
    for (size_t own = kWrong; own < kOutcomes; ++own) {
      for (size_t at = 0; at < kFeatures; ++at) {
        const float pull = kStiffness * (weights_[own][at] - start[own][at]);
        weights_[own][at] += velocity[own][at] =
            kMomentum * velocity[own][at] - rate * (gradient[own][at] + pull);
      }
    }
  }
}

std::array<float, Calibration::kOutcomes> Calibration::chancesOf(const Outputs& outputs) const {
  constexpr float kLargestExponent = 30;
  const auto features = featuresOf(outputs);
  std::array<float, kOutcomes> chances{};
  for (size_t own = 0; own < kOutcomes; ++own)
    chances[own] = std::exp(std::min(
        kLargestExponent, std::inner_product(features.begin(), features.end(), weights_[own].begin(), 0.0F)));
  const float total = chances[kRight] + chances[kWrong] + chances[kNone];
  for (float& chance : chances) chance /= total;
  return chances;
}

}  // namespace kenning
