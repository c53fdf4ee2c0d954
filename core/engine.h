// The parts of a loaded model, and the way from a text to its vector.
#pragma once

#include <atomic>
#include <variant>

#include "dense/dense_space.h"
#include "encoder/encoder.h"
#include "kenning/kenning.h"
#include "papers/sparse_composer.h"

namespace kenning {

enum class DenseMethod : uint8_t { Auto, Tim, Add, Multiply, Observed };

/// `Options`, checked against a model.
struct Query {
  std::variant<DenseMethod, SparseSettings> method;
  std::optional<PhraseType> type;

  [[nodiscard]] const SparseSettings* sparse() const { return std::get_if<SparseSettings>(&method); }
};

/// Scratch memory for one call.
struct Scratch {
  Terms terms;
  TermReader::Workspace typed;
  Encoder::Workspace encoder;
  Reading reading;
  DenseSpace::Workspace dense;
  SparseSpace::Sum sum;
};

class Engine {
 public:
  static constexpr std::string_view kAboutSection = "about";

  explicit Engine(std::string fileBytes);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  [[nodiscard]] Query resolve(const Options& options) const;

  /// As `resolve`, but refuses a sparse method.
  [[nodiscard]] Query resolveDense(const Options& options) const;

  /// Whether the model has the method of this name.
  [[nodiscard]] bool offers(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> methods() const;

  /// A model with no encoder uses `add` for `auto`.
  [[nodiscard]] bool usesEncoder(const Query& query) const;

  /// Leaves in `scratch` the terms that `auto`, `add` and `multiply` compose.
  void readTerms(std::string_view text, const Query& query, Scratch& scratch) const;

  /// The result lasts until `scratch` is used again.
  DenseRef embed(std::string_view text, const Query& query, Scratch& scratch) const;

  /// As `embed` for a text. A vector is checked, and given length 1.
  DenseRef vectorOf(TextOrVector source, const Query& query, Scratch& scratch) const;

  /// Leaves the text's reading in `scratch`.
  SparseVector embedSparse(std::string_view text, const Query& query, Scratch& scratch) const;

  [[nodiscard]] const SparseSpace& spaceFor(const SparseSettings& settings) const;
  SparseComposer composerFor(const SparseSettings& settings, Scratch& scratch) const;
  [[nodiscard]] ModelInfo info() const;

  /// Lends scratch memory that an earlier call has already grown, if there is some.
  class Loan {
   public:
    explicit Loan(const Engine& engine);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    Scratch& operator*() const { return *scratch_; }
    Scratch* operator->() const { return scratch_.get(); }

   private:
    const Engine& engine_;
    std::unique_ptr<Scratch> scratch_;
    int exceptionsBefore_ = std::uncaught_exceptions();
  };

  const std::string bytes;
  const Container file;
  const Analyzer analyzer;
  const Vocabulary vocabulary;
  const Speller speller;
  const TermReader termReader;
  const Reader reader;
  const PhraseList phrases;
  const DenseSpace dense;
  const std::optional<Encoder> encoder;
  const std::optional<SparseSpace> typed;
  const std::optional<SparseSpace> window;
  const uint64_t fingerprint;
  std::string_view name, credits, recipe;

 private:
  DenseRef embedByPapers(std::string_view text, const Query& query, Scratch& scratch) const;

  // A place for each thread that is likely to call at once. A mutex would add 6 kB to the download.
  mutable std::array<std::atomic<Scratch*>, 64> spares_{};
};

/// Scores texts against one query, by any method. A vector needs a dense one.
class Scorer {
 public:
  Scorer(const Engine& engine, const Query& query, TextOrVector source, Scratch& scratch);

  float score(std::string_view text, std::optional<PhraseType> type);

  std::vector<float> dense;
  SparseVector sparse;

 private:
  const Engine& engine_;
  Query query_;
  Scratch& scratch_;
};

std::vector<Neighbor> findNeighbors(const Engine& engine, TextOrVector source, size_t limit,
                                    const Query& query, NeighborKind kind);

Explanation explainWords(const Engine& engine, std::string_view a, std::optional<std::string_view> b,
                         size_t limit, const Query& query);
Explanation explainFeatures(const Engine& engine, std::string_view a, std::optional<std::string_view> b,
                            size_t limit, const Query& query);

}  // namespace kenning
