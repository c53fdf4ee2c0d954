// Every setting of a build. docs/recipes.md describes them.
#pragma once

#include <string>
#include <vector>

#include "dense/dense_space.h"
#include "io/files.h"
#include "papers/sparse_space.h"
#include "train/encoder_training.h"
#include "train/skip_gram.h"
#include "train/tensor_training.h"

namespace kenning {

enum class PhraseSource : uint8_t { Pairs, AnchorsInFullText, AnchorsOnly };
enum class DenseRetrieval : uint8_t { Top, Density, Apt };

struct CountRecipe {
  uint32_t words = 0;  ///< 0 leaves the space out.
  uint32_t reach = 2;  ///< The APT's order, or the window's width.
  bool functionWords = false;
  uint32_t minCount = 2;
  uint32_t minFeatures = 10;
  float shift = 1;
  bool perPath = true;
  uint32_t features = 200;  ///< For a typical word. 0 keeps all.
  uint32_t distinctFeatures = 250'000;
  uint32_t storedNeighbors = 50;
  uint32_t onlineNeighbors = 0;
  SparseSpace::NeighborCounts neighbors = {{{20, 20, 20, 20, 20, 20, 10}, {50, 50, 50, 50, 50, 50, 50}}};
};

struct WordRecipe {
  uint32_t max = 100'000;
  uint32_t minCount = 5;
  bool isPrivate = true;
  uint32_t minCorpus = 2'000'000;
  bool verbSenses = true;
  float popularityFromVectors = 0.5F;
  std::vector<std::string> negations = {"not", "no", "never", "without", "nor", "neither"};
  std::vector<std::string> offensive;
};

struct PhraseRecipe {
  PhraseSource source = PhraseSource::Pairs;
  uint32_t minCount = 0;  ///< 0 scales with the corpus.
  uint32_t max = 100'000;
};

struct SkipGramRecipe : SkipGramSettings {
  uint32_t epochs = 0;  ///< 0 scales with the corpus.
};

struct SpaceRecipe {
  uint32_t dimensions = 160;
  bool center = true;
  float whitening = 0.4F;
  std::vector<float> vectorWeights;  ///< For each --vectors file, against 1 for the corpus.
  float spellingOfNumbers = 0.8F;
};

struct InferenceRecipe {
  uint32_t neighbors = 5;
  DenseRetrieval retrieval = DenseRetrieval::Top;
  float alpha = 12;
  bool online = false;
  float synonyms = 0.5F;
  float related = 0.3F;
  float definitions = 0.4F;
  float antonyms = 0.5F;
  float phraseDefinitions = 1.5F;
  float otherSense = 0.3F;
};

struct TensorRecipe : TensorSettings {
  bool asPublished = false;
  uint32_t maxPhrases = 60'000;
  float frequencyPower = 0;
};

struct WeightRecipe {
  float rarity = 6e-4F;
  float functionWords = 0.5F;
};

struct EncoderRecipe : EncoderShape, EncoderTrainingSettings {
  std::vector<float> teacherWeights;  ///< For each --teacher file.
  bool fromCorpus = true;
  float baseShare = 0.3F;
  float whitening = 0.4F;
  float lettersInTarget = 0.6F;
  float digitsInTarget = 0.6F;
  uint32_t tensorDimensions = 64;
  uint32_t pieces = 4000;
  uint32_t pairs = 4000;
  uint32_t forms = 1500;
  float contrastGap = 0.25F;
};

struct BaseRecipe {
  uint32_t fixedWords = 0;
  bool countSpaces = false;
};

struct Recipe {
  std::string name = "custom";
  std::string credits;
  uint32_t seed = 1;
  std::string size;  ///< Empty for 5 MB, or whatever an adapted model takes.
  bool parser = true;

  WordRecipe words;
  PhraseRecipe phrases;
  SkipGramRecipe skipGram;
  SpaceRecipe space;
  InferenceRecipe inference;
  TensorRecipe tensors;
  WeightRecipe weights;
  EncoderRecipe encoder;
  BaseRecipe base;
  CountRecipe apt{.shift = 5};
  CountRecipe window{.perPath = false, .features = 60, .storedNeighbors = 15};

  /// Applies a TOML document. An unknown key or a value out of range is an error that names `source`.
  void apply(std::string_view toml, const std::string& source);

  /// As TOML: all settings, or those whose keys start with one of `prefixes`.
  [[nodiscard]] std::string text(std::initializer_list<std::string_view> prefixes = {""}) const;

  /// As TOML: the settings within these members of this very recipe.
  [[nodiscard]] std::string textOf(const auto&... members) const {
    return (textWithin(std::as_bytes(std::span(&members, 1))) + ...);
  }

 private:
  [[nodiscard]] std::string textWithin(std::span<const std::byte> member) const;
};

/// "5MB", "700 kB", "4GB" or a number of bytes. Units are powers of 1000.
uint64_t parseByteSize(std::string_view text);

}  // namespace kenning
