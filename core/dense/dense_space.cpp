#include "dense/dense_space.h"

namespace kenning {
namespace {

size_t readDimensions(SectionReader& section, uint32_t formatVersion) {
  const size_t dimensions = section.numberIn(1, kMaxDimensions);
  if (formatVersion == 1) section.text();  // Settings that are no longer used.
  return dimensions;
}

}  // namespace

DenseSpace::DenseSpace(SectionReader section, uint32_t formatVersion)
    : dimensions(readDimensions(section, formatVersion)),
      wordVectors(section, dimensions, formatVersion),
      phraseVectors(section, dimensions, formatVersion) {
  const size_t composed =
      formatVersion == 1 ? dimensions : section.numberIn(1, static_cast<uint32_t>(dimensions));
  section.require(composed == dimensions || composed % kWidthMultiple == 0,
                  "the tensors have an unusable width");
  for (auto& tensor : tensors) {
    if (section.numberIn(0, 1) == 1) tensor.emplace(section, composed);
  }
}

DenseSpace::DenseSpace(const Container& file, const Vocabulary& vocabulary, const PhraseList& phrases)
    : DenseSpace(file.open(kSection), file.version()) {
  vocabulary_ = &vocabulary;
  phrases_ = &phrases;
  file.open(kSection).require(
      wordVectors.size() == vocabulary.size() && phraseVectors.size() == phrases.learned(),
      "the vectors do not match the words and phrases");
}

DenseRef DenseSpace::slot(Workspace& workspace, size_t index) const {
  const size_t width = widthFor(dimensions);
  if (workspace.values.size() < (index + 1) * width) workspace.values.resize((index + 4) * width);
  return {&workspace.values[index * width], static_cast<Eigen::Index>(width)};
}

float DenseSpace::cosineOfWords(uint32_t a, uint32_t b) const {
  std::array<float, 2 * kMaxDimensions> values;
  const DenseRef first(values.data(), static_cast<Eigen::Index>(widthFor(dimensions)));
  const DenseRef second(&values[kMaxDimensions], first.size());
  wordVectors.decode(a, 1, first);
  wordVectors.decode(b, 1, second);
  return first.dot(second);
}

void DenseSpace::leaf(uint32_t word, std::string_view form, DenseRef out) const {
  if (word != kNone) {
    wordVectors.decode(word, vocabulary_->weight(word), out);
    return;
  }
  out.setZero();
  spell(form, {out.data(), static_cast<Eigen::Index>(dimensions)});
}

DenseRef DenseSpace::add(const Terms& terms, Workspace& workspace) const {
  DenseRef total = slot(workspace, kTotal);
  const DenseRef word = slot(workspace, kExtra);
  total.setZero();
  for (const Term& term : terms) {
    leaf(term.word, term.form, word);
    total += word;
  }
  return withLengthOne(total);
}

Eigen::MatrixXf DenseSpace::partsOfSum(const Terms& terms) const {
  Eigen::MatrixXf parts(widthFor(dimensions), terms.size());
  for (Eigen::Index i = 0; const Term& term : terms)
    leaf(term.word, term.form, {parts.col(i++).data(), parts.rows()});
  return parts;
}

DenseRef DenseSpace::multiply(const Terms& terms, Workspace& workspace) const {
  // A weight does nothing in a product, so function words are left out of one, unless there is nothing else.
  const auto isContent = [this](const Term& term) {
    return !vocabulary_->is(term.word, Vocabulary::kFunctionWord);
  };
  if (std::ranges::none_of(terms, isContent)) return add(terms, workspace);
  DenseRef total = slot(workspace, kTotal);
  const DenseRef word = slot(workspace, kExtra);
  total.setOnes();
  for (const Term& term : terms) {
    if (!isContent(term)) continue;
    leaf(term.word, term.form, word);
    total.array() *= word.array();
    setLength(total, 1);
  }
  return total;
}

}  // namespace kenning
