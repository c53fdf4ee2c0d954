// Composition along the parse tree (Zhao et al. 2015): by a tensor for each type of phrase, or by the
// phrases' own vectors.
#include "dense/dense_space.h"

namespace kenning {

template <class Attach>
DenseRef DenseSpace::composeTree(const Reading& reading, Workspace& workspace, const Attach& attach) const {
  slot(workspace, kTotal).setZero();
  foldTrees(
      reading,
      [&](uint32_t token, size_t depth) {
        const Token& read = reading.tokens[token];
        leaf(reading.words[token], read.isWord() ? read.form : std::string_view(),
             slot(workspace, kTotal + depth));
      },
      [&](uint32_t token, size_t depth) {
        attach(token, slot(workspace, kTotal + depth), slot(workspace, kTotal + depth - 1));
      });
  return withLengthOne(slot(workspace, kTotal));
}

/// A node has the length of its words' weighted sum, so a wrong parse changes a direction and loses no word.
DenseRef DenseSpace::composeByTensors(const Reading& reading, Workspace& workspace) const {
  // The word that a node still is, if it has taken no dependent before `next`.
  const auto plainWord = [&](uint32_t token, uint32_t next) {
    return reading.firstChild[token] == next ? reading.words[token] : kNone;
  };
  return composeTree(reading, workspace, [&](uint32_t token, const DenseRef& dependent, DenseRef head) {
    const auto type = reading.typeAt(token);
    const auto* tensor = type ? &tensors[static_cast<size_t>(*type)] : nullptr;
    if (tensor == nullptr || !*tensor) {
      head += dependent;
      return;
    }
    const auto width = static_cast<Eigen::Index>(widthFor((*tensor)->dimensions));
    DenseRef x(slot(workspace, kDependent).data(), width);
    DenseRef y(slot(workspace, kHead).data(), width);
    x = dependent.head(width);
    y = head.head(width);
    head += dependent;
    DenseRef composed(head.data(), width);
    const float length = composed.norm();
    (*tensor)->apply({withLengthOne(x), type == PhraseType::SubjectVerb ? kNone : plainWord(token, kNone)},
                     {withLengthOne(y), plainWord(reading.tokens[token].head, token)}, workspace.tensor,
                     composed);
    composed.tail(width - static_cast<Eigen::Index>((*tensor)->dimensions)).setZero();
    setLength(composed, length);
  });
}

/// The part of a node that a stored phrase's two words account for gives way to the phrase's own vector.
DenseRef DenseSpace::composeObserved(const Reading& reading, Workspace& workspace) const {
  return composeTree(reading, workspace, [&](uint32_t token, const DenseRef& dependent, DenseRef head) {
    head += dependent;
    const auto type = reading.typeAt(token);
    if (!type) return;
    const Phrase words{*type, reading.words[token], reading.words[reading.tokens[token].head]};
    const uint32_t phrase = phrases_->findLearned(words);
    if (phrase == kNone) return;
    DenseRef pair = slot(workspace, kHead);
    const DenseRef other = slot(workspace, kDependent);
    leaf(words.head, {}, pair);
    leaf(words.dependent, {}, other);
    pair += other;
    phraseVectors.decode(phrase, pair.norm(), other);
    const float length = head.norm();
    head += other - pair;
    setLength(head, length);
  });
}

}  // namespace kenning
