#include "encoder/encoder.h"

#include <atomic>

#include "simd/energy.h"

namespace kenning {
namespace {

using namespace simd;
using Columns = Eigen::Map<Eigen::MatrixXf>;

/// No value of a vector with unit mean square passes the root of its width, so 16 bits hold it in these
/// units.
constexpr float kNormalUnit = 1.0F / 1024;

/// For products and roles, which may reach 64.
constexpr float kWideUnit = 1.0F / 512;

constexpr auto kWindow = static_cast<Eigen::Index>(RowReader::kLongestWindow);

/// `Encoder::inverseRootMeanSquare`, with the same bits on every target.
float normalScale(const DenseRef& vector) {
  const auto size = static_cast<size_t>(vector.size());
  return 1 / std::sqrt(energyOf(vector.data(), size) / static_cast<float>(size) + Encoder::kLeastEnergy);
}

/// Never fused, since WebAssembly's could not be.
HWY_INLINE auto mulThenAdd(hn::Vec<Floats> a, hn::Vec<Floats> b, hn::Vec<Floats> sum) {
  return hn::Add(hn::Mul(a, b), sum);
}

/// Writes u * relu(gate) for each of `count` terms, where `factors` has each term's u and then its v.
void applyGates(const float* factors, size_t count, std::span<const float> gate, float* out) {
  const size_t rank = gate.size() / Encoder::kGateParts;
  std::array<float, RowReader::kLongestWindow> reciprocals{};
  for (size_t i = 1; i < count; ++i) reciprocals[i] = 1 / static_cast<float>(i);
  for (size_t lane = 0; lane < rank; lane += kLanes) {
    const auto part = [&](size_t which) { return hn::LoadU(Floats(), &gate[which * rank + lane]); };
    const auto v = [&](size_t term) { return hn::LoadU(Floats(), factors + (2 * term + 1) * rank + lane); };
    auto before = hn::Zero(Floats());
    auto after = before;
    for (size_t term = 0; term < count; ++term) after = hn::Add(after, v(term));
    for (size_t term = 0; term < count; ++term) {
      after = hn::Sub(after, v(term));
      auto sum = part(Encoder::kGateBias);
      sum = mulThenAdd(part(Encoder::kBefore), hn::Mul(before, hn::Set(Floats(), reciprocals[term])), sum);
      sum = mulThenAdd(part(Encoder::kAfter),
                       hn::Mul(after, hn::Set(Floats(), reciprocals[count - 1 - term])), sum);
      for (size_t tap = 0; tap <= 2 * Encoder::kReach; ++tap) {
        const size_t other = term + tap - Encoder::kReach;  // Wraps round before the first term.
        if (other < count) sum = mulThenAdd(part(tap), v(other), sum);
      }
      const auto u = hn::LoadU(Floats(), factors + 2 * term * rank + lane);
      hn::StoreU(hn::Mul(u, hn::ZeroIfNegative(sum)), Floats(), out + term * rank + lane);
      before = hn::Add(before, v(term));
    }
  }
}

uint64_t nextIdentity() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

size_t readWidth(SectionReader& section) {
  const size_t width = section.numberIn(1, Encoder::kMaxWidth);
  section.require(width % kWidthMultiple == 0, "a layer has an unusable width");
  return width;
}

}  // namespace

/// One text on its way through the encoder. Its matrices are in the workspace, with a column for each term of
/// a window.
class Encoder::Pass {
 public:
  Pass(const Encoder& encoder, const Terms& terms, Workspace& workspace)
      : encoder_(encoder), input_(workspace.input), memory_(workspace.memory) {
    workspace.input.clear();
    encoder.rowReader.read(terms, workspace.input);
    memory_.prepare(encoder.identity_, encoder.stateWidth + 2 * encoder.rank, terms.size());
    const auto rows = static_cast<Eigen::Index>(encoder.dimensions);
    const auto state = static_cast<Eigen::Index>(encoder.stateWidth);
    const Eigen::Index widest = std::max({rows, state, 2 * static_cast<Eigen::Index>(encoder.rank)});
    workspace.values.resize(static_cast<size_t>((rows + state + 2 * widest) * kWindow + rows + state));
    workspace.fixed.resize(static_cast<size_t>(widest * kWindow));
    fixed_ = workspace.fixed.data();
    vectors_ = workspace.values.data();
    states_ = vectors_ + rows * kWindow;
    results_ = states_ + state * kWindow;
    products_ = results_ + widest * kWindow;
    total_ = products_ + widest * kWindow;
  }

  /// Calls `visit(weight, gains, vector, state)` for each term.
  template <class Visit>
  void forEachTerm(const Visit& visit) {
    for (uint32_t first = 0; first < input_.size(); first += static_cast<uint32_t>(count_)) {
      count_ = input_.endOfWindow(first) - first;
      lookUp(first);
      start(first);
      mix();
      const Columns gains = columns(results_, encoder_.dimensions);
      const Columns vectors = columns(vectors_, encoder_.dimensions);
      const Columns states = columns(states_, encoder_.stateWidth);
      for (Eigen::Index i = 0; i < gains.cols(); ++i)
        visit(weights_[i], gains.col(i), vectors.col(i), states.col(i));
    }
  }

  /// Adds to `sum` what a state says of the text's vector.
  void addFromState(const Eigen::Ref<const Eigen::VectorXf>& state, Eigen::Ref<Eigen::VectorXf> sum) {
    const float unit = std::max(state.cwiseAbs().maxCoeff(), kLeastEnergy) / INT16_MAX * 2;
    toFixedPoint(state.data(), encoder_.stateWidth, 1 / unit, fixed_);
    encoder_.fromState.apply(fixed_, 1, unit, products_);
    sum += DenseRef(products_, sum.size());
  }

  [[nodiscard]] DenseRef total() const { return {total_, static_cast<Eigen::Index>(encoder_.dimensions)}; }
  [[nodiscard]] DenseRef totalState() const {
    return {total_ + encoder_.dimensions, static_cast<Eigen::Index>(encoder_.stateWidth)};
  }

 private:
  [[nodiscard]] Columns columns(float* values, size_t rows) const {
    return {values, static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(count_)};
  }

  /// Sets each term's vector, with unit mean square, and its rows' part of its weight.
  void lookUp(uint32_t first) {
    const size_t words = encoder_.wordVectors_->size();
    const DenseRef extra(results_, static_cast<Eigen::Index>(encoder_.dimensions));
    for (size_t i = 0; i < count_; ++i) {
      DenseRef vector(vectors_ + i * encoder_.dimensions, extra.size());
      const SignatureKind signature = input_.signatureKind(first + i);
      bool started = signature != SignatureKind::None;
      if (started) {
        input_.writeSignature(first + i, vector);
        vector *= encoder_.signatureLengths[static_cast<size_t>(signature)];
      }
      int weight = 0;
      for (const uint32_t row : input_.rows(first + i)) {
        const DenseRef& to = started ? extra : vector;
        if (row < words) {
          encoder_.wordVectors_->decode(row, 1, to);
        } else {
          encoder_.keyVectors.decode(row - words, encoder_.keyLengths[row - words] * kLengthUnit, to);
        }
        if (std::exchange(started, true)) vector += extra;
        weight += encoder_.rowWeights[row];
      }
      vector *= normalScale(vector);
      weights_[i] = static_cast<float>(weight) * kWeightUnit;
    }
  }

  /// Leaves in `fixed_` the states of `count` terms, with unit mean square.
  void fixStates(float* states, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const DenseRef state(states + i * encoder_.stateWidth, static_cast<Eigen::Index>(encoder_.stateWidth));
      scales_[i] = normalScale(state);
      toFixedPoint(state.data(), encoder_.stateWidth, scales_[i] / kNormalUnit,
                   fixed_ + i * encoder_.stateWidth);
    }
  }

  void applyToNormalStates(const Layer& layer) {
    fixStates(states_, count_);
    layer.apply(fixed_, count_, kNormalUnit, results_);
  }

  /// Sets each term's first state, and in `results_` its factors in the first layer.
  void start(uint32_t first) {
    const size_t state = encoder_.stateWidth;
    const size_t factors = 2 * encoder_.rank;
    const auto keyOf = [&](size_t i) {
      return input_.signatureKind(first + i) == SignatureKind::None ? input_.rows(first + i)
                                                                    : std::span<const uint32_t>();
    };
    std::array<uint8_t, RowReader::kLongestWindow> places;
    size_t fresh = 0;
    for (size_t i = 0; i < count_; ++i) {
      if (const float* kept = memory_.find(keyOf(i))) {
        std::copy_n(kept, state, states_ + i * state);
        std::copy_n(kept + state, factors, results_ + i * factors);
      } else {
        toFixedPoint(vectors_ + i * encoder_.dimensions, encoder_.dimensions, 1 / kNormalUnit,
                     fixed_ + fresh * encoder_.dimensions);
        places[fresh++] = static_cast<uint8_t>(i);
      }
    }
    encoder_.toState.apply(fixed_, fresh, kNormalUnit, products_);
    for (size_t at = 0; at < fresh; ++at)
      std::copy_n(products_ + at * state, state, states_ + places[at] * state);
    if (encoder_.layers.empty()) return;
    fixStates(products_, fresh);
    encoder_.layers[0].factors.apply(fixed_, fresh, kNormalUnit, products_);
    for (size_t at = 0; at < fresh; ++at) {
      std::copy_n(products_ + at * factors, factors, results_ + places[at] * factors);
      if (float* kept = memory_.replace(keyOf(places[at])))
        std::copy_n(products_ + at * factors, factors,
                    std::copy_n(states_ + places[at] * state, state, kept));
    }
  }

  /// Leaves each term's weight, its state with unit mean square, and in `results_` its gains.
  void mix() {
    Columns states = columns(states_, encoder_.stateWidth);
    for (const TensorLayer& layer : encoder_.layers) {
      if (&layer != encoder_.layers.data()) applyToNormalStates(layer.factors);
      applyGates(results_, count_, layer.gate, products_);
      toFixedPoint(products_, count_ * encoder_.rank, 1 / kWideUnit, fixed_);
      layer.output.apply(fixed_, count_, kWideUnit, results_);
      states += columns(results_, encoder_.stateWidth);
    }
    applyToNormalStates(encoder_.toRoles);
    for (size_t i = 0; i < count_; ++i) {
      const float* roles = results_ + i * encoder_.toRoles.stride();
      weights_[i] = softplus(weights_[i] + roles[0]);
      toFixedPoint(roles, kRoles, 1 / kWideUnit, fixed_ + i * kRoles);
      states.col(static_cast<Eigen::Index>(i)) *= scales_[i];
    }
    encoder_.toGains.apply(fixed_, count_, kWideUnit, results_);
  }

  const Encoder& encoder_;
  const EncoderInput& input_;
  TermMemory& memory_;
  size_t count_ = 0;
  int16_t* fixed_;
  float *vectors_, *states_, *results_, *products_, *total_;
  std::array<float, RowReader::kLongestWindow> weights_{};
  std::array<float, RowReader::kLongestWindow> scales_{};
};

Encoder::Encoder(SectionReader section, const Vocabulary& vocabulary, const VectorTable& wordVectors,
                 size_t spaceDimensions)
    : dimensions(spaceDimensions),
      stateWidth(readWidth(section)),
      rank(readWidth(section)),
      rowReader(section, vocabulary),
      keyVectors(section, dimensions),
      keyLengths(section.array<uint8_t>(keyVectors.size())),
      rowWeights(section.array<int8_t>(wordVectors.size() + keyVectors.size())),
      signatureLengths(section.array<float>(kSignatureKinds)),
      toState(section, stateWidth, dimensions),
      wordVectors_(&wordVectors),
      identity_(nextIdentity()) {
  section.require(dimensions % kWidthMultiple == 0 && keyVectors.size() == rowReader.keys().size(),
                  "the rows do not match the space and the keys");
  layers.resize(section.numberIn(0, kMaxLayers));
  for (TensorLayer& layer : layers) {
    layer.factors = Layer(section, 2 * rank, stateWidth);
    layer.gate = section.array<float>(kGateParts * rank);
    layer.output = Layer(section, stateWidth, rank);
  }
  toRoles = Layer(section, kRoles, stateWidth);
  toGains = Layer(section, dimensions, kRoles);
  fromState = Layer(section, dimensions, stateWidth);
}

DenseRef Encoder::encode(const Terms& terms, Workspace& workspace) const {
  Pass pass(*this, terms, workspace);
  DenseRef total = pass.total();
  DenseRef totalState = pass.totalState();
  total.setZero();
  totalState.setZero();
  pass.forEachTerm([&](float weight, const auto& gains, const auto& vector, const auto& state) {
    total += weight * gains.cwiseProduct(vector);
    totalState += weight * state;
  });
  // The map is linear, so once for the text does what once for each term would.
  if (!terms.empty()) pass.addFromState(totalState, total);
  setLength(total, 1);
  return total;
}

Eigen::MatrixXf Encoder::partsOfSum(const Terms& terms, Workspace& workspace) const {
  Pass pass(*this, terms, workspace);
  Eigen::MatrixXf parts(dimensions, terms.size());
  Eigen::Index next = 0;
  pass.forEachTerm([&](float weight, const auto& gains, const auto& vector, const auto& state) {
    auto part = parts.col(next++);
    part = gains.cwiseProduct(vector);
    pass.addFromState(state, part);
    part *= weight;
  });
  return parts;
}

}  // namespace kenning
