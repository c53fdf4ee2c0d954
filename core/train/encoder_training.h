#pragma once

#include <functional>

#include "train/encoder_losses.h"
#include "train/encoder_pass.h"
#include "train/quantize.h"

namespace kenning {

struct EncoderTrainingSettings {
  float epochs = 0;      ///< 0 scales with the texts.
  uint32_t batch = 640;  ///< Texts with targets, in a step.
  float rate = 0.005F;
  float rowRate = 0.25F;
  float rowMemory = 0.998F;
  float rounding = 0.3F;  ///< The share of the steps, at the end, in which rows are rounded.

  // How many are seen for each text that has a target, and how much each counts against such a text.
  float contrastShare = 0.09F;
  float contrastWeight = 0.4F;
  float pairShare = 0.05F;
  float pairWeight = 0.45F;
};

/// Texts, and what should hold of their vectors.
struct Lessons {
  using Targets = Eigen::Matrix<Eigen::half, Eigen::Dynamic, Eigen::Dynamic>;

  [[nodiscard]] uint32_t texts() const { return static_cast<uint32_t>(bounds.size() - 1); }
  [[nodiscard]] bool isFixed(size_t row) const { return !fixedRows.empty() && fixedRows[row]; }
  [[nodiscard]] TermRange termsOf(uint32_t text) const { return {bounds[text], bounds[text + 1]}; }

  EncoderInput input;
  std::vector<uint32_t> bounds{0};
  Targets targets;  ///< Unit vectors for the first texts.
  std::vector<Contrast> contrasts;
  std::vector<std::array<uint32_t, 2>> pairs;  ///< Texts that mean the same.
  std::vector<bool> fixedRows;                 ///< Empty, or for each row whether it must stay as it is.
};

/// How the rows will be stored.
struct RowRounding {
  TierSizes wordTiers{};
  TierSizes keyTiers{};
  Vector wordScales;  ///< If empty, these are found when the first rows are rounded.
  Vector keyScales;
};

/// Rows are rounded a tier at a time, the coarsest first, and then stay fixed. What is still free learns to
/// make up for them. Stepping through the rounding instead would leave a 1-bit row's small values at random
/// signs.
class EncoderTrainer {
 public:
  /// Calls `work(i)` for each `i` below `count`, on any threads, and waits for them.
  using ForEach = std::function<void(size_t count, const std::function<void(size_t)>& work)>;

  /// Mean losses, and the terms read, since they were last taken.
  struct Tally {
    std::array<double, 3> losses{};  ///< Of targets, contrasts and pairs.
    std::array<double, 3> counts{};
    uint64_t terms = 0;
  };

  /// The lessons must outlive the trainer.
  EncoderTrainer(const Lessons& lessons, EncoderWeights startWeights, RowTable startRows,
                 RowRounding rowRounding, const EncoderTrainingSettings& settings, uint64_t seed,
                 size_t threads);

  [[nodiscard]] double progress() const { return static_cast<double>(step_) / static_cast<double>(steps_); }
  [[nodiscard]] bool isDone() const { return step_ >= steps_; }

  /// Throws if training diverges.
  void step(const ForEach& forEach);

  Tally takeTally();

  /// All that a trainer with the same arguments needs to go on from here.
  void write(ContainerWriter& out);
  void read(SectionReader section);

  EncoderWeights weights;
  RowTable rows;
  RowRounding rounding;

 private:
  struct Worker {
    EncoderWeights gradient;
    RowGradients rows;
    Tally tally;
  };

  template <class Loss>
  void learn(std::span<const uint32_t> texts, float weight, Worker& worker, const Loss& loss) const;
  void learnTargets(std::span<const uint32_t> texts, Worker& worker) const;
  void learnContrasts(size_t count, Random& random, Worker& worker) const;
  void learnPairs(size_t count, Random& random, Worker& worker) const;

  std::span<const uint32_t> nextBatch();
  void updateLayers();
  void updateRow(uint32_t row, Vector& gradient);
  [[nodiscard]] size_t tierOf(uint32_t row) const;
  [[nodiscard]] uint64_t lastStepOf(size_t tier) const;
  void roundTier(size_t tier, const ForEach& forEach);

  const Lessons& lessons_;
  EncoderTrainingSettings settings_;
  uint64_t seed_;
  uint64_t stepsInEpoch_;
  uint64_t steps_;
  uint64_t step_ = 0;
  std::vector<uint32_t> order_;
  std::vector<Adam> optimizers_;
  Matrix energies_;  // For each row, a fading sum of squared gradients: of its vector, and of its weight.
  std::vector<Worker> workers_;
};

}  // namespace kenning
