#include "train/skip_gram.h"

#include <hwy/cache_control.h>

#include <array>
#include <cmath>

#include "simd/activation.h"

namespace kenning {
namespace {

using namespace simd;

constexpr size_t kOutputsAtOnce = 6;  // With two inputs, their sums fill twelve of AVX2's sixteen registers.
constexpr size_t kInputsAtOnce = 32;
constexpr size_t kCacheLineFloats = 16;

using Outputs = std::array<float*, kOutputsAtOnce>;
using Steps = std::array<float, 8>;

template <size_t Count>
HWY_INLINE void takeDots(float* const* inputs, const Outputs& outputs, size_t width, Steps* dots) {
  std::array<std::array<FloatVector, kOutputsAtOnce>, Count> sums;
  for (auto& row : sums) row.fill(hn::Zero(Floats()));
  for (size_t i = 0; i < width; i += kLanes) {
    for (size_t out = 0; out < kOutputsAtOnce; ++out) {
      const auto output = hn::LoadU(Floats(), outputs[out] + i);
      for (size_t in = 0; in < Count; ++in)
        sums[in][out] = hn::MulAdd(hn::LoadU(Floats(), inputs[in] + i), output, sums[in][out]);
    }
  }
  for (size_t in = 0; in < Count; ++in) {
    dots[in] = {};
    for (size_t out = 0; out < kOutputsAtOnce; ++out) dots[in][out] = hn::ReduceSum(Floats(), sums[in][out]);
  }
}

/// `rates` is 0 for an output that only fills the group.
void updateGroup(std::span<float* const> inputs, const Outputs& outputs, const Steps& labels,
                 const Steps& rates, size_t width) {
  std::array<Steps, kInputsAtOnce> steps;
  for (size_t in = 0; in + 2 <= inputs.size(); in += 2) takeDots<2>(&inputs[in], outputs, width, &steps[in]);
  if (inputs.size() % 2 == 1) takeDots<1>(&inputs.back(), outputs, width, &steps[inputs.size() - 1]);
  for (size_t in = 0; in < inputs.size(); ++in) {
    for (size_t i = 0; i < labels.size(); i += kLanes) {
      const auto error =
          hn::Sub(hn::LoadU(Floats(), &labels[i]), sigmoid(hn::LoadU(Floats(), &steps[in][i])));
      hn::StoreU(hn::Mul(error, hn::LoadU(Floats(), &rates[i])), Floats(), &steps[in][i]);
    }
  }
  for (size_t i = 0; i < width; i += kLanes) {
    std::array<FloatVector, kOutputsAtOnce> before;
    for (size_t out = 0; out < kOutputsAtOnce; ++out) before[out] = hn::LoadU(Floats(), outputs[out] + i);
    auto after = before;
    for (size_t in = 0; in < inputs.size(); ++in) {
      const auto input = hn::LoadU(Floats(), inputs[in] + i);
      auto updated = input;
      for (size_t out = 0; out < kOutputsAtOnce; ++out) {
        const auto step = constant(steps[in][out]);
        updated = hn::MulAdd(step, before[out], updated);
        after[out] = hn::MulAdd(step, input, after[out]);
      }
      hn::StoreU(updated, Floats(), inputs[in] + i);
    }
    // Backwards, so that a row which only fills the group does not undo the first one's change.
    for (size_t out = kOutputsAtOnce; out-- > 0;) hn::StoreU(after[out], Floats(), outputs[out] + i);
  }
}

void prefetch(const float* row, size_t width) {
  for (size_t i = 0; i < width; i += kCacheLineFloats) hwy::Prefetch(row + i);
}

/// Each id appears in proportion to its count to the power 0.75.
std::vector<uint32_t> negativeTableFor(std::span<const uint64_t> counts) {
  constexpr double kEntriesPerWord = 32;
  double total = 0;
  for (const uint64_t count : counts) total += std::pow(count, 0.75);
  std::vector<uint32_t> table;
  double share = 0;
  for (uint32_t id = 0; id < counts.size(); ++id) {
    share += std::pow(counts[id], 0.75) / total;
    table.resize(static_cast<size_t>(share * kEntriesPerWord * static_cast<double>(counts.size())), id);
  }
  return table;
}

}  // namespace

void updateWindow(std::span<float* const> inputs, std::span<float* const> outputs, size_t width, float rate) {
  for (size_t first = 0; first < outputs.size(); first += kOutputsAtOnce) {
    Outputs group{};
    Steps rates{};
    for (size_t i = 0; i < kOutputsAtOnce; ++i) {
      const size_t out = first + i;
      group[i] = outputs[out < outputs.size() ? out : first];
      rates[i] = out == 0 || (out < outputs.size() && group[i] != outputs[0]) ? rate : 0;
    }
    for (size_t in = 0; in < inputs.size(); in += kInputsAtOnce) {
      updateGroup(inputs.subspan(in, std::min(kInputsAtOnce, inputs.size() - in)), group,
                  {first == 0 ? 1.0F : 0.0F}, rates, width);
    }
  }
}

SkipGram::SkipGram(const SkipGramSettings& settings, std::span<const uint64_t> counts, size_t phrases,
                   uint64_t seed)
    : settings_(settings), words_(static_cast<uint32_t>(counts.size() - phrases)) {
  // Rows a power of two apart would compete for the same few sets of the cache.
  const Index width = (Index{settings.dimensions} + 7) / 8 * 8 + (settings.dimensions % 128 == 0 ? 8 : 0);
  const auto contexts = settings.replacePhrases ? counts : counts.first(words_);
  Random random(seed);
  inputs = randomMatrix(width, std::ssize(counts), 0.58F / static_cast<float>(settings.dimensions), random);
  inputs.bottomRows(width - settings.dimensions).setZero();
  outputs = Matrix::Zero(width, std::ssize(contexts));
  negativeTable_ = negativeTableFor(contexts);
  double threshold = 0;
  for (const uint64_t count : counts.first(words_)) threshold += static_cast<double>(count) * settings.sample;
  for (const uint64_t count : counts) {
    const double ratio = threshold / static_cast<double>(std::max<uint64_t>(count, 1));
    keepChances_.push_back(settings.sample > 0 ? static_cast<float>(std::sqrt(ratio) + ratio) : 1);
  }
}

void SkipGram::train(std::span<const EncodedToken> tokens, float rate, Random& random) {
  std::vector<bool> replaced(settings_.replacePhrases ? tokens.size() : 0);
  for (size_t i = 0; i < replaced.size(); ++i) {
    if (tokens[i].phrase != kNone) replaced[i + tokens[i].toHead] = true;
  }
  std::vector<Item> items;
  for (uint32_t position = 0; position < tokens.size(); ++position) {
    const EncodedToken& token = tokens[position];
    if (token.startsParagraph) {
      trainParagraph(items, rate, random);
      items.clear();
    }
    Item item{token.word, position, token.phrase == kNone ? kNone : words_ + token.phrase,
              position + token.toHead};
    if (settings_.replacePhrases && (item.phrase != kNone || replaced[position]))
      item.word = std::exchange(item.phrase, kNone);
    if (item.word != kNone && !random.chance(keepChances_[item.word])) item.word = kNone;
    if (item.word != kNone || item.phrase != kNone) items.push_back(item);
  }
  trainParagraph(items, rate, random);
}

void SkipGram::trainParagraph(std::span<const Item> items, float rate, Random& random) {
  const auto width = static_cast<size_t>(inputs.rows());
  const size_t group = settings_.negatives + 1;
  // Drawing the outputs one step early lets their rows arrive from memory while the step before runs.
  std::vector<float*> current(group);
  std::vector<float*> next(group);
  const auto draw = [&](size_t at) {
    if (at + settings_.window < items.size()) {
      const Item& entering = items[at + settings_.window];
      for (const uint32_t id : {entering.word, entering.phrase}) {
        if (id != kNone) prefetch(inputs.col(id).data(), width);
      }
    }
    if (at >= items.size() || items[at].word == kNone) return;
    for (size_t i = 0; i < group; ++i) {
      next[i] =
          outputs.col(i == 0 ? items[at].word : negativeTable_[random.below(negativeTable_.size())]).data();
      prefetch(next[i], width);
    }
  };
  std::vector<float*> window;
  draw(0);
  for (size_t at = 0; at < items.size(); ++at) {
    std::swap(current, next);
    draw(at + 1);
    if (items[at].word == kNone) continue;
    const size_t reach = 1 + random.below(settings_.window);
    window.clear();
    for (size_t other = at - std::min(at, reach); other < std::min(items.size(), at + reach + 1); ++other) {
      const Item& item = items[other];
      if (other == at) continue;
      if (item.word != kNone) window.push_back(inputs.col(item.word).data());
      if (item.phrase != kNone && item.headPosition != items[at].position)
        window.push_back(inputs.col(item.phrase).data());
    }
    updateWindow(window, current, width, rate);
  }
}

}  // namespace kenning
