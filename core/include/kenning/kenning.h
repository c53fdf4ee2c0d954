// Kenning's public interface. It takes bytes and strings, and every failure is a kenning::Error.
// A model may be used from many threads at once. docs/api.md describes each method and option.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kenning/error.h"

namespace kenning {

/// Enough for 100,000 characters of any script.
inline constexpr size_t kMaxTextBytes = 400'000;
inline constexpr size_t kMaxModelBytes = 1'000'000'000;
/// Of an index's passages, and of a list's texts.
inline constexpr size_t kMaxIndexTexts = 5'000'000;
inline constexpr size_t kMaxRecordBytes = 4'000'000;
inline constexpr size_t kMaxThemes = 1000;
inline constexpr size_t kMaxNeighbors = 1000;
inline constexpr size_t kMaxExplainedWords = 500;
inline constexpr size_t kNoLimit = SIZE_MAX;

/// How to turn text into a vector. What is left empty takes the model's default.
struct Options {
  std::string method;  ///< "auto", "tim", "add", "apt-intersection", ...
  std::string type;    ///< "verb-object", ...: overrides the parser, for the methods that use it.

  // For the sparse methods.
  std::optional<uint32_t> neighbors;  ///< For distributional inference. 0 turns it off.
  std::optional<float> alpha;         ///< The weight of a word's own vector against each neighbour's.
  std::string retrieval;              ///< "top", "density", "wordnet", "dense" or "offset".
  std::string merge;                  ///< How an intersection combines weights: "add", "min" or "product".
};

using Texts = std::span<const std::string_view>;

/// A text, or a vector of the model's dimensions.
using TextOrVector = std::variant<std::string_view, std::span<const float>>;

/// Lends a long call threads, and hears how far it is. Results do not depend on the number of threads.
struct Runner {
  size_t threads = 1;

  /// Calls `work(i)` for each `i` below `threads`, side by side, and waits for them. May be empty for 1
  /// thread.
  std::function<void(const std::function<void(size_t)>& work)> onThreads;

  /// Is called by one thread at a time.
  std::function<void(std::string_view stage, double done)> onProgress;
};

/// Bytes of a text, from `begin` up to `end`.
struct Range {
  uint32_t begin;
  uint32_t end;
};

enum class NeighborKind : uint8_t { Both, Word, Phrase };

struct Match {
  std::string text;
  uint32_t index;
  float score;
};

struct Neighbor {
  std::string text;
  float score;
};

struct AnalyzedToken {
  std::string text;
  std::string lemma;
  std::string tag;
  int32_t head;  ///< A position among the tokens, or -1 for a root.
  std::string relation;
  bool known;                             ///< False if its vector comes from its spelling.
  std::optional<std::string> correction;  ///< What a typo was read as.
  std::optional<std::string> type;        ///< Of the phrase that it makes with its head.
};

/// A pair of words, or for a sparse method a path and the word that it reaches.
struct Feature {
  std::string path;
  std::string word;
  std::string description;  ///< "is the object of build"
  float share = 0;
  bool inferred = false;
  std::vector<std::string> from;    ///< The neighbours that it was inferred from.
  std::vector<std::string> words;   ///< One from each text, as written. Empty for a sparse method.
  std::vector<uint32_t> positions;  ///< Of each of `words`, among the words of its text.
};

/// The shares of `features`, with `rest`, add up to `score`.
struct Explanation {
  float score;
  std::vector<Feature> features;
  float rest;
  uint32_t featureCount;  ///< Before the limit.
};

struct ModelInfo {
  std::string name;
  std::vector<std::string> methods;
  std::vector<std::string> types;
  uint32_t dimensions;
  uint32_t vocabularySize;
  uint32_t phrases;
  uint32_t bytes;
  uint32_t formatVersion;
  std::string credits;
  std::string fingerprint;  ///< Changes whenever `embed` would.
};

class Model {
 public:
  /// Checks all of `bytes`, and keeps them. Copies of a model share them.
  explicit Model(std::string bytes);

  [[nodiscard]] ModelInfo info() const;
  [[nodiscard]] size_t dimensions() const;

  /// In [-1, 1]. Text with no word in it scores 0.
  [[nodiscard]] float similarity(std::string_view a, std::string_view b, const Options& options = {}) const;

  /// Of length 1, or all zeros for text with no word in it. For the dense methods only.
  [[nodiscard]] std::vector<float> embed(std::string_view text, const Options& options = {}) const;

  /// Writes `dimensions()` values for each text.
  void embedAll(std::span<const std::string_view> texts, std::span<float> out,
                const Options& options = {}) const;

  /// Best first, and in the given order where scores are equal.
  [[nodiscard]] std::vector<Match> rank(std::string_view query, std::span<const std::string_view> candidates,
                                        size_t limit = kNoLimit, const Options& options = {}) const;

  /// The model's words and phrases that are nearest to the query, other than forms of its own text.
  [[nodiscard]] std::vector<Neighbor> neighbors(TextOrVector query, size_t limit = 10,
                                                const Options& options = {},
                                                NeighborKind kind = NeighborKind::Both) const;

  [[nodiscard]] std::vector<AnalyzedToken> analyze(std::string_view text, const Options& options = {}) const;

  /// The parts of `similarity`'s score, largest first: pairs of words, or a sparse method's features. With no
  /// `b`, the parts of `a` alone.
  [[nodiscard]] Explanation explain(std::string_view a, std::optional<std::string_view> b,
                                    size_t limit = kNoLimit, const Options& options = {}) const;

  /// For the library's own use.
  [[nodiscard]] const class Engine& engine() const { return *engine_; }

 private:
  std::shared_ptr<const class Engine> engine_;
};

}  // namespace kenning
