#include "papers/tensor.h"

namespace kenning {
namespace {

constexpr float kUnit = 1.0F / 16384;
constexpr size_t kRecentWords = 64;

}  // namespace

Tensor::Tensor(SectionReader& section, size_t tensorDimensions)
    : dimensions(tensorDimensions),
      form(static_cast<TensorForm>(section.numberIn(0, 1))),
      rank(section.numberIn(1, 1024)),
      identityWeight(section.value<float>()) {
  const bool sliced = form == TensorForm::Sliced;
  const size_t width = widthFor(dimensions);
  for (Layer& layer : factors) layer = Layer(section, sliced ? dimensions * rank : rank, width);
  output = Layer(section, dimensions, 2 * width + (sliced ? 0 : widthFor(rank)));
}

const float* Tensor::project(size_t side, uint32_t word, const int16_t* input, Workspace& workspace) const {
  // Only the sliced form's products cost enough to be worth keeping.
  const bool keep = form == TensorForm::Sliced && word != kNone;
  auto& recent = workspace.recent[side];
  const size_t slot = keep ? 1 + word % kRecentWords : 0;
  if (recent.size() <= slot) recent.resize(slot + 1);
  Workspace::Projection& projection = recent[slot];
  if (!keep || projection.layer != &factors[side] || projection.word != word) {
    projection.layer = &factors[side];
    projection.word = word;
    projection.values.resize(factors[side].stride());
    factors[side].apply(input, 1, kUnit, projection.values.data());
  }
  return projection.values.data();
}

void Tensor::apply(const Operand& dependent, const Operand& head, Workspace& workspace, DenseRef out) const {
  using Values = Eigen::Map<const Eigen::VectorXf>;
  const size_t width = widthFor(dimensions);
  const size_t count = factors[0].stride();
  workspace.input.resize(2 * width + widthFor(rank));
  int16_t* input = workspace.input.data();
  toFixedPoint(dependent.vector.data(), width, 1 / kUnit, input);
  toFixedPoint(head.vector.data(), width, 1 / kUnit, input + width);
  workspace.products.resize(count);
  DenseRef products(workspace.products.data(), static_cast<Eigen::Index>(count));
  products = Values(project(0, dependent.word, input, workspace), products.size())
                 .cwiseProduct(Values(project(1, head.word, input + width, workspace), products.size()));
  if (form == TensorForm::Shared) {
    toFixedPoint(products.data(), count, 1 / kUnit, input + 2 * width);
    output.apply(input, 1, kUnit, out.data());
  } else {
    const float identityTerm = identityWeight * dependent.vector.dot(head.vector);
    output.apply(input, 1, kUnit, out.data());
    for (size_t i = 0; i < dimensions; ++i) {
      out.data()[i] +=
          Values(products.data() + i * rank, static_cast<Eigen::Index>(rank)).sum() + identityTerm;
    }
  }
  setLength(out, 1);
}

}  // namespace kenning
