#include "train/encoder_pass.h"

namespace kenning {
namespace {

constexpr auto kReach = static_cast<Index>(Encoder::kReach);

/// Adds a map's gradient, and returns that with respect to its input.
Matrix passBackMap(const EncoderWeights::Map& map, const Matrix& in, const Matrix& change,
                   EncoderWeights::Map& gradient) {
  gradient.weights.noalias() += change * in.transpose();
  gradient.biases.noalias() += change * Vector::Ones(change.cols());
  return map.weights.transpose() * change;
}

}  // namespace

RowGradients::RowGradients(Index dimensions, Index rows)
    : places_(static_cast<size_t>(rows), kNone), vectors_(dimensions, 0) {}

void RowGradients::add(uint32_t row, const Eigen::Ref<const Vector>& vector, float weight) {
  if (has(row)) {
    vectors_.col(places_[row]) += vector;
    weights_[places_[row]] += weight;
    return;
  }
  if (std::ssize(rows_) == vectors_.cols())
    vectors_.conservativeResize(Eigen::NoChange, 2 * vectors_.cols() + 1);
  places_[row] = static_cast<uint32_t>(rows_.size());
  rows_.push_back(row);
  vectors_.col(places_[row]) = vector;
  weights_.push_back(weight);
}

void RowGradients::clear() {
  for (const uint32_t row : rows_) places_[row] = kNone;
  rows_.clear();
  weights_.clear();
}

EncoderPass::Normal::Normal(Matrix raw) : values(std::move(raw)), scales(values.cols()) {
  for (Index i = 0; i < values.cols(); ++i) {
    scales[i] = Encoder::inverseRootMeanSquare(values.col(i));
    values.col(i) *= scales[i];
  }
}

void EncoderPass::Normal::passBack(Matrix& change) const {
  for (Index i = 0; i < values.cols(); ++i) {
    const float along = change.col(i).dot(values.col(i)) / static_cast<float>(values.rows());
    change.col(i) = scales[i] * (change.col(i) - along * values.col(i));
  }
}

Matrix EncoderPass::lookUp(const RowTable& rows) {
  Matrix sums = Matrix::Zero(rows.vectors.rows(), std::ssize(terms_));
  rawWeights_.setZero(sums.cols());
  for (Index i = 0; i < sums.cols(); ++i) {
    const uint32_t term = terms_[static_cast<size_t>(i)];
    if (const SignatureKind kind = input_.signatureKind(term); kind != SignatureKind::None) {
      input_.writeSignature(term, {sums.col(i).data(), sums.rows()});
      sums.col(i) *= weights_.signatureLengths(static_cast<Index>(kind));
    }
    for (const uint32_t row : input_.rows(term)) {
      sums.col(i) += rows.vectors.col(row);
      rawWeights_[i] += rows.weights[row];
    }
  }
  return sums;
}

void EncoderPass::applyGates(const Matrix& gate, LayerValues& values) const {
  const Index rank = gate.rows();
  const auto v = values.factors.bottomRows(rank);
  for (Matrix* matrix : {&values.before, &values.after, &values.gates}) matrix->resize(rank, v.cols());
  for (const auto& [first, count] : windows_) {
    const Index last = first + count - 1;
    values.before.col(first).setZero();
    values.after.col(last).setZero();
    for (Index i = 1; i < count; ++i) {
      const float share = 1 / static_cast<float>(i);
      values.before.col(first + i) =
          (1 - share) * values.before.col(first + i - 1) + share * v.col(first + i - 1);
      values.after.col(last - i) = (1 - share) * values.after.col(last - i + 1) + share * v.col(last - i + 1);
    }
    for (Index term = first; term <= last; ++term) {
      auto sum = values.gates.col(term);
      sum = gate.col(Encoder::kGateBias) + gate.col(Encoder::kBefore).cwiseProduct(values.before.col(term)) +
            gate.col(Encoder::kAfter).cwiseProduct(values.after.col(term));
      for (Index other = std::max(first, term - kReach); other <= std::min(last, term + kReach); ++other)
        sum += gate.col(other - term + kReach).cwiseProduct(v.col(other));
    }
  }
  values.gates = values.gates.cwiseMax(0);
  values.products = values.factors.topRows(rank).cwiseProduct(values.gates);
}

Matrix EncoderPass::passBackGates(const Matrix& gate, const LayerValues& values, const Matrix& change,
                                  Matrix& gateGradient) const {
  const Index rank = gate.rows();
  const auto v = values.factors.bottomRows(rank);
  const Matrix sumChange =
      change.array() * values.factors.topRows(rank).array() * (values.gates.array() > 0).cast<float>();
  Matrix factorChange(2 * rank, change.cols());
  factorChange.topRows(rank) = change.cwiseProduct(values.gates);
  auto vChange = factorChange.bottomRows(rank);
  vChange.setZero();
  Vector fromLater(rank);
  Vector fromEarlier(rank);
  for (const auto& [first, count] : windows_) {
    const Index last = first + count - 1;
    fromLater.setZero();
    fromEarlier.setZero();
    for (Index i = count - 1; i > 0; --i) {
      fromLater += sumChange.col(first + i) * (1 / static_cast<float>(i));
      vChange.col(first + i - 1) += gate.col(Encoder::kBefore).cwiseProduct(fromLater);
      fromEarlier += sumChange.col(last - i) * (1 / static_cast<float>(i));
      vChange.col(last - i + 1) += gate.col(Encoder::kAfter).cwiseProduct(fromEarlier);
    }
    for (Index term = first; term <= last; ++term) {
      const auto here = sumChange.col(term);
      gateGradient.col(Encoder::kGateBias) += here;
      gateGradient.col(Encoder::kBefore) += here.cwiseProduct(values.before.col(term));
      gateGradient.col(Encoder::kAfter) += here.cwiseProduct(values.after.col(term));
      for (Index other = std::max(first, term - kReach); other <= std::min(last, term + kReach); ++other) {
        gateGradient.col(other - term + kReach) += here.cwiseProduct(v.col(other));
        vChange.col(other) += here.cwiseProduct(gate.col(other - term + kReach));
      }
    }
  }
  return factorChange;
}

EncoderPass::EncoderPass(const EncoderWeights& weights, const RowTable& rows, const EncoderInput& input,
                         std::span<const TermRange> texts)
    : weights_(weights), input_(input) {
  for (const auto& [begin, end] : texts) {
    texts_.push_back({std::ssize(terms_), end - begin});
    for (uint32_t term = begin; term < end;) {
      const uint32_t windowEnd = input.endOfWindow(term);
      windows_.push_back({std::ssize(terms_), windowEnd - term});
      while (term < windowEnd) terms_.push_back(term++);
    }
  }
  rows_ = Normal(lookUp(rows));
  Matrix state = weights.toState(rows_.values);
  for (const EncoderWeights::TensorLayer& layer : weights.layers) {
    LayerValues& values = layers_.emplace_back();
    values.state = Normal(state);
    values.factors = layer.factors(values.state.values);
    applyGates(layer.gate, values);
    state += layer.output(values.products);
  }
  state_ = Normal(std::move(state));
  roles_ = weights.toRoles(state_.values);
  rawWeights_ += roles_.row(0).transpose();
  termWeights_ = rawWeights_.unaryExpr(&Encoder::softplus);
  gains_ = weights.toGains(roles_);

  vectors_.setZero(gains_.rows(), std::ssize(texts_));
  totalStates_.setZero(state_.values.rows(), vectors_.cols());
  for (Index text = 0; const auto& [first, count] : texts_) {
    for (Index i = first; i < first + count; ++i) {
      vectors_.col(text) += termWeights_[i] * gains_.col(i).cwiseProduct(rows_.values.col(i));
      totalStates_.col(text) += termWeights_[i] * state_.values.col(i);
    }
    ++text;
  }
  vectors_.noalias() += weights.fromState * totalStates_;
  inverseLengths_ = (vectors_.colwise().squaredNorm().array() + Encoder::kLeastEnergy).rsqrt();
  vectors_ = vectors_ * inverseLengths_.asDiagonal();
}

void EncoderPass::addGradient(Matrix change, EncoderWeights& gradient, RowGradients& rowGradients) const {
  for (Index text = 0; text < change.cols(); ++text) {
    change.col(text) = inverseLengths_[text] *
                       (change.col(text) - change.col(text).dot(vectors_.col(text)) * vectors_.col(text));
  }
  gradient.fromState.noalias() += change * totalStates_.transpose();
  const Matrix totalStateChange = weights_.fromState.transpose() * change;

  Matrix gainChange(gains_.rows(), gains_.cols());
  Matrix rowChange(gains_.rows(), gains_.cols());
  Matrix stateChange(state_.values.rows(), gains_.cols());
  Vector weightChange(gains_.cols());
  for (Index text = 0; const auto& [first, count] : texts_) {
    for (Index i = first; i < first + count; ++i) {
      gainChange.col(i) = termWeights_[i] * change.col(text).cwiseProduct(rows_.values.col(i));
      rowChange.col(i) = termWeights_[i] * change.col(text).cwiseProduct(gains_.col(i));
      stateChange.col(i) = termWeights_[i] * totalStateChange.col(text);
      const float byWeight = change.col(text).dot(gains_.col(i).cwiseProduct(rows_.values.col(i))) +
                             totalStateChange.col(text).dot(state_.values.col(i));
      weightChange[i] = byWeight / (1 + std::exp(-rawWeights_[i]));
    }
    ++text;
  }
  Matrix roleChange = passBackMap(weights_.toGains, roles_, gainChange, gradient.toGains);
  roleChange.row(0) += weightChange.transpose();
  stateChange += passBackMap(weights_.toRoles, state_.values, roleChange, gradient.toRoles);
  state_.passBack(stateChange);
  for (size_t i = layers_.size(); i-- > 0;) {
    const EncoderWeights::TensorLayer& layer = weights_.layers[i];
    const LayerValues& values = layers_[i];
    const Matrix productChange =
        passBackMap(layer.output, values.products, stateChange, gradient.layers[i].output);
    const Matrix factorChange = passBackGates(layer.gate, values, productChange, gradient.layers[i].gate);
    Matrix inChange =
        passBackMap(layer.factors, values.state.values, factorChange, gradient.layers[i].factors);
    values.state.passBack(inChange);
    stateChange += inChange;
  }
  rowChange += passBackMap(weights_.toState, rows_.values, stateChange, gradient.toState);
  rows_.passBack(rowChange);

  Vector signature(rowChange.rows());
  for (Index i = 0; i < rowChange.cols(); ++i) {
    const uint32_t term = terms_[static_cast<size_t>(i)];
    for (const uint32_t row : input_.rows(term)) rowGradients.add(row, rowChange.col(i), weightChange[i]);
    if (const SignatureKind kind = input_.signatureKind(term); kind != SignatureKind::None) {
      input_.writeSignature(term, {signature.data(), signature.size()});
      gradient.signatureLengths(static_cast<Index>(kind)) += signature.dot(rowChange.col(i));
    }
  }
}

}  // namespace kenning
