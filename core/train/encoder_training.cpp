#include "train/encoder_training.h"

#include <atomic>
#include <numeric>

#include "kenning/error.h"

namespace kenning {
namespace {

enum Lesson : uint8_t { kTargets, kContrasts, kPairs };

/// A group is encoded at once. These sizes keep its matrices in a core's own cache.
constexpr size_t kTargetsInGroup = 40;
constexpr size_t kContrastsInGroup = 16;
constexpr size_t kPairsInGroup = 32;

constexpr double kDefaultEpochs = 6;
constexpr double kLeastDefaultSteps = 500;
constexpr double kWarmUpShare = 0.02;
constexpr float kWeightDecay = 0.02F;

/// About the squared gradient from a few texts, so that a rare row's first step is not a leap.
constexpr float kFirstEnergy = 0.5F;
constexpr float kWeightRateFactor = 2;
constexpr float kLongestKey = UINT8_MAX * Encoder::kLengthUnit;
constexpr float kLargestWeight = INT8_MAX * Encoder::kWeightUnit;

uint64_t stepsFor(const EncoderTrainingSettings& settings, uint64_t stepsInEpoch) {
  const auto epoch = static_cast<double>(stepsInEpoch);
  return static_cast<uint64_t>(std::ceil(
      settings.epochs > 0 ? settings.epochs * epoch : std::max(kDefaultEpochs * epoch, kLeastDefaultSteps)));
}

size_t groupsFor(size_t count, size_t size) { return (count + size - 1) / size; }

}  // namespace

EncoderTrainer::EncoderTrainer(const Lessons& lessons, EncoderWeights startWeights, RowTable startRows,
                               RowRounding rowRounding, const EncoderTrainingSettings& settings,
                               uint64_t seed, size_t threads)
    : weights(std::move(startWeights)),
      rows(std::move(startRows)),
      rounding(std::move(rowRounding)),
      lessons_(lessons),
      settings_(settings),
      seed_(seed),
      stepsInEpoch_(groupsFor(static_cast<size_t>(lessons.targets.cols()), settings.batch)),
      steps_(stepsFor(settings, stepsInEpoch_)),
      energies_(Matrix::Constant(2, rows.vectors.cols(), kFirstEnergy)),
      workers_(
          threads,
          {EncoderWeights(weights.shape()), RowGradients(rows.vectors.rows(), rows.vectors.cols()), {}}) {
  for (const Matrix* part : weights.parts()) optimizers_.emplace_back(part->size());
}

template <class Loss>
void EncoderTrainer::learn(std::span<const uint32_t> texts, float weight, Worker& worker,
                           const Loss& loss) const {
  std::vector<TermRange> ranges;
  for (const uint32_t text : texts) {
    const TermRange range = ranges.emplace_back(lessons_.termsOf(text));
    worker.tally.terms += range.end - range.begin;
  }
  const EncoderPass pass(weights, rows, lessons_.input, ranges);
  Matrix change = Matrix::Zero(pass.vectors().rows(), pass.vectors().cols());
  loss(pass.vectors(), change);
  pass.addGradient(weight * change, worker.gradient, worker.rows);
}

void EncoderTrainer::learnTargets(std::span<const uint32_t> texts, Worker& worker) const {
  worker.tally.counts[kTargets] += static_cast<double>(texts.size());
  learn(texts, 1, worker, [&](const Matrix& vectors, Matrix& change) {
    Matrix targets(vectors.rows(), vectors.cols());
    for (Index i = 0; const uint32_t text : texts)
      targets.col(i++) = lessons_.targets.col(text).cast<float>();
    worker.tally.losses[kTargets] += targetLoss(vectors, targets, change);
  });
}

void EncoderTrainer::learnContrasts(size_t count, Random& random, Worker& worker) const {
  std::vector<uint32_t> texts;
  std::vector<Contrast> contrasts(count);
  for (Contrast& contrast : contrasts) {
    contrast = lessons_.contrasts[random.below(lessons_.contrasts.size())];
    for (uint32_t* text : contrast.texts())
      texts.push_back(std::exchange(*text, static_cast<uint32_t>(texts.size())));
  }
  worker.tally.counts[kContrasts] += static_cast<double>(count);
  learn(texts, settings_.contrastWeight, worker, [&](const Matrix& vectors, Matrix& change) {
    worker.tally.losses[kContrasts] += contrastLoss(vectors, contrasts, change);
  });
}

void EncoderTrainer::learnPairs(size_t count, Random& random, Worker& worker) const {
  // A pair that came twice would be its own rival.
  ankerl::unordered_dense::set<uint32_t> drawn;
  for (size_t i = 0; i < count; ++i) drawn.insert(random.below(lessons_.pairs.size()));
  std::vector<uint32_t> texts;
  for (const uint32_t pair : drawn) texts.append_range(lessons_.pairs[pair]);
  worker.tally.counts[kPairs] += static_cast<double>(drawn.size());
  learn(texts, settings_.pairWeight, worker, [&](const Matrix& vectors, Matrix& change) {
    worker.tally.losses[kPairs] += pairLoss(vectors, change);
  });
}

std::span<const uint32_t> EncoderTrainer::nextBatch() {
  const size_t first = step_ % stepsInEpoch_ * settings_.batch;
  if (first == 0 || order_.empty()) {
    order_.resize(static_cast<size_t>(lessons_.targets.cols()));
    std::ranges::iota(order_, 0);
    Random(seed_, ~(step_ / stepsInEpoch_)).shuffle(order_);
  }
  return std::span(order_).subspan(first, std::min<size_t>(settings_.batch, order_.size() - first));
}

size_t EncoderTrainer::tierOf(uint32_t row) const {
  return row < rows.words ? kenning::tierOf(rounding.wordTiers, row)
                          : kenning::tierOf(rounding.keyTiers, row - static_cast<size_t>(rows.words));
}

uint64_t EncoderTrainer::lastStepOf(size_t tier) const {
  const double left = settings_.rounding * static_cast<double>(tier + 1) / VectorTable::kTierBits.size();
  return std::max<uint64_t>(1, static_cast<uint64_t>(static_cast<double>(steps_) * (1 - left)));
}

void EncoderTrainer::updateLayers() {
  const double done = progress();
  const auto rate = static_cast<float>(settings_.rate * std::min((done + 1e-4) / kWarmUpShare, 1 - done));
  const std::vector<Matrix*> parts = weights.parts();
  const std::vector<Matrix*> totals = workers_[0].gradient.parts();
  for (Worker& worker : std::span(workers_).subspan(1)) {
    for (size_t i = 0; Matrix* part : worker.gradient.parts()) {
      *totals[i++] += *part;
      part->setZero();
    }
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    optimizers_[i].step(Eigen::Map<Vector>(parts[i]->data(), parts[i]->size()), totals[i]->reshaped(), rate,
                        parts[i]->cols() > 1 ? kWeightDecay : 0);
    totals[i]->setZero();
  }
}

void EncoderTrainer::updateRow(uint32_t row, Vector& gradient) {
  if (lessons_.isFixed(row)) return;
  gradient.setZero();
  float weightGradient = 0;
  for (const Worker& worker : workers_) {
    if (!worker.rows.has(row)) continue;
    gradient += worker.rows.vector(row);
    weightGradient += worker.rows.weight(row);
  }
  auto energy = energies_.col(row);
  energy[0] = settings_.rowMemory * energy[0] + gradient.squaredNorm();
  energy[1] = settings_.rowMemory * energy[1] + weightGradient * weightGradient;
  const auto rateUntil = [this](uint64_t last, float sum) {
    return settings_.rowRate * (1 - static_cast<float>(step_) / static_cast<float>(last)) /
           std::sqrt(sum + Encoder::kLeastEnergy);
  };
  rows.weights[row] =
      std::clamp(rows.weights[row] - kWeightRateFactor * rateUntil(steps_, energy[1]) * weightGradient,
                 -kLargestWeight, kLargestWeight);
  const uint64_t last = lastStepOf(tierOf(row));
  if (step_ >= last) return;
  auto vector = rows.vectors.col(row);
  vector -= rateUntil(last, energy[0]) * gradient;
  const float length = vector.norm();
  if (row < rows.words || length > kLongestKey) vector *= (row < rows.words ? 1 : kLongestKey) / length;
}

void EncoderTrainer::roundTier(size_t tier, const ForEach& forEach) {
  if (rounding.wordScales.size() == 0) {
    Matrix keys = rows.vectors.rightCols(rows.vectors.cols() - rows.words);
    normalizeColumns(keys);
    rounding.keyScales = dimensionScales(keys);
    rounding.wordScales = dimensionScales(rows.vectors.leftCols(rows.words));
  }
  forEach(workers_.size(), [&](size_t worker) {
    for (auto row = static_cast<Index>(worker); row < rows.vectors.cols(); row += std::ssize(workers_)) {
      if (tierOf(static_cast<uint32_t>(row)) != tier || lessons_.isFixed(static_cast<size_t>(row))) continue;
      auto vector = rows.vectors.col(row);
      const Vector direction = roundedDirection(
          vector, row < rows.words ? rounding.wordScales : rounding.keyScales, VectorTable::kTierBits[tier]);
      vector = direction * (row < rows.words ? 1 : direction.dot(vector));
    }
  });
}

void EncoderTrainer::step(const ForEach& forEach) {
  const std::span<const uint32_t> batch = nextBatch();
  const auto countFor = [&](float share, size_t available) {
    return available == 0 ? 0 : static_cast<size_t>(std::ceil(share * static_cast<float>(batch.size())));
  };
  const size_t pairs = countFor(settings_.pairShare, lessons_.pairs.size());
  const size_t contrasts = countFor(settings_.contrastShare, lessons_.contrasts.size());
  const size_t firstOfContrasts = groupsFor(pairs, kPairsInGroup);
  const size_t firstOfTargets = firstOfContrasts + groupsFor(contrasts, kContrastsInGroup);
  const size_t groups = firstOfTargets + groupsFor(batch.size(), kTargetsInGroup);
  std::atomic<size_t> next = 0;
  forEach(workers_.size(), [&](size_t index) {
    Worker& worker = workers_[index];
    worker.rows.clear();
    for (size_t group = 0; (group = next++) < groups;) {
      Random random(seed_ + step_, group);
      if (group < firstOfContrasts) {
        learnPairs(std::min(kPairsInGroup, pairs - group * kPairsInGroup), random, worker);
      } else if (group < firstOfTargets) {
        learnContrasts(
            std::min(kContrastsInGroup, contrasts - (group - firstOfContrasts) * kContrastsInGroup), random,
            worker);
      } else {
        const auto rest = batch.subspan((group - firstOfTargets) * kTargetsInGroup);
        learnTargets(rest.first(std::min(kTargetsInGroup, rest.size())), worker);
      }
    }
  });
  // A row is updated for the first worker that read it.
  forEach(workers_.size() + 1, [&](size_t index) {
    if (index == workers_.size()) return updateLayers();
    Vector gradient(rows.vectors.rows());
    for (size_t reader = 0; reader < workers_.size(); ++reader) {
      for (const uint32_t row : workers_[reader].rows.rows()) {
        const auto read = [row](const Worker& worker) { return worker.rows.has(row); };
        if (row / 16 % workers_.size() == index &&
            std::ranges::none_of(std::span(workers_).first(reader), read))
          updateRow(row, gradient);
      }
    }
  });
  ++step_;
  for (size_t tier = VectorTable::kTierBits.size(); tier-- > 0;) {
    if (step_ == lastStepOf(tier)) roundTier(tier, forEach);
  }
  if (!weights.signatureLengths.allFinite() || !weights.toRoles.biases.allFinite())
    throw Error(errors::kDiverged, "the encoder's training diverged. Lower encoder.rate");
}

EncoderTrainer::Tally EncoderTrainer::takeTally() {
  Tally total;
  for (Worker& worker : workers_) {
    const Tally tally = std::exchange(worker.tally, {});
    total.terms += tally.terms;
    for (size_t i = 0; i < total.losses.size(); ++i) {
      total.losses[i] += tally.losses[i];
      total.counts[i] += tally.counts[i];
    }
  }
  for (size_t i = 0; i < total.losses.size(); ++i) total.losses[i] /= std::max(1.0, total.counts[i]);
  return total;
}

void EncoderTrainer::write(ContainerWriter& out) {
  out.value(step_);
  for (const Matrix* part : weights.parts()) writeMatrix(*part, out);
  for (const Adam& optimizer : optimizers_) optimizer.write(out);
  for (const Matrix* matrix : {&rows.vectors, &energies_}) writeMatrix(*matrix, out);
  for (const Vector* vector : {&rows.weights, &rounding.wordScales, &rounding.keyScales})
    writeMatrix(*vector, out);
}

void EncoderTrainer::read(SectionReader section) {
  step_ = section.value<uint64_t>();
  order_.clear();
  for (Matrix* part : weights.parts()) *part = readMatrix(section);
  for (Adam& optimizer : optimizers_) optimizer.read(section);
  for (Matrix* matrix : {&rows.vectors, &energies_}) *matrix = readMatrix(section);
  for (Vector* vector : {&rows.weights, &rounding.wordScales, &rounding.keyScales})
    *vector = readMatrix(section);
}

}  // namespace kenning
