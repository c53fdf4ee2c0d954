// Skip-gram with negative sampling (Mikolov et al. 2013). A window shares its negatives (Ji et al. 2016), so
// that each update is three small matrix products.
#pragma once

#include <span>
#include <vector>

#include "train/encoded_token.h"
#include "train/matrix.h"

namespace kenning {

struct SkipGramSettings {
  uint32_t dimensions = 200;
  uint32_t window = 5;
  uint32_t negatives = 5;
  float sample = 1e-4F;
  float rate = 0.025F;

  /// Whether a phrase takes its words' place, as in Zhao et al. Otherwise it is trained beside them, and they
  /// keep their contexts.
  bool replacePhrases = false;
};

/// One step of stochastic gradient ascent. `outputs[0]` is the true context of all `inputs`, and the other
/// outputs are negatives. Rows have `width` values, a multiple of 8.
void updateWindow(std::span<float* const> inputs, std::span<float* const> outputs, size_t width, float rate);

class SkipGram {
 public:
  /// `counts` has the words' counts and then those of `phrases` phrases.
  SkipGram(const SkipGramSettings& settings, std::span<const uint64_t> counts, size_t phrases, uint64_t seed);

  /// Threads may call this at once: their rare collisions do no harm (Recht et al. 2011).
  void train(std::span<const EncodedToken> tokens, float rate, Random& random);

  /// A column for each word and then each phrase.
  [[nodiscard]] Matrix vectors() const { return inputs.topRows(settings_.dimensions); }

  Matrix inputs;
  Matrix outputs;

 private:
  /// A word that survived subsampling, and the phrase that it is the dependent of.
  struct Item {
    uint32_t word;
    uint32_t position;
    uint32_t phrase;
    uint32_t headPosition;
  };

  void trainParagraph(std::span<const Item> items, float rate, Random& random);

  SkipGramSettings settings_;
  uint32_t words_;
  std::vector<float> keepChances_;
  std::vector<uint32_t> negativeTable_;
};

}  // namespace kenning
