#include "distil/start_rows.h"

namespace kenning {
namespace {

constexpr size_t kLongestShortText = 3;

/// A term is often several keys.
constexpr float kLengthOfKey = 0.5F;

/// How much a text says of each of its terms.
float shareOfTerm(size_t terms) { return 1 / static_cast<float>(terms * terms); }

}  // namespace

std::string formsOf(const Terms& terms) {
  std::string forms;
  for (const Term& term : terms) forms.append(forms.empty() ? "" : " ").append(term.form);
  return forms;
}

ShortTexts startWords(Draft& draft, std::span<const std::string> texts, const DraftReader& reader,
                      const Targets& targets) {
  Matrix alone = Matrix::Zero(targets.vectors.rows(), targets.baseWords.cols());
  Matrix within = alone;
  ShortTexts shortTexts;
  reader.forEachText(texts, [&](size_t text, const Terms& terms) {
    if (terms.size() > 1 && terms.size() <= kLongestShortText) shortTexts.emplace(formsOf(terms), text);
    const Vector target = targets.vectors.col(static_cast<Index>(text)).cast<float>();
    for (const Term& term : terms) {
      if (term.word != kNone)
        (terms.size() == 1 ? alone : within).col(term.word) += shareOfTerm(terms.size()) * target;
    }
  });
  draft.wordVectors = targets.baseWords;
  for (Index id = 0; Word& word : draft.lexis.words) {
    auto vector = draft.wordVectors.col(id);
    // The inverse of softplus, so that the encoder starts as the weighted sum.
    word.encoderWeight = std::log(std::expm1(word.weight));
    if (const auto phrasal = shortTexts.find(word.text); word.isPhrasal() && phrasal != shortTexts.end())
      alone.col(id) = targets.vectors.col(phrasal->second).cast<float>();
    vector += alone.col(id).normalized();
    if (vector.isZero(0)) vector = within.col(id);
    if (vector.isZero(0)) spell(word.text, {vector.data(), vector.size()});
    vector.normalize();
    ++id;
  }
  return shortTexts;
}

void startKeys(RowTable& rows, const Lessons& lessons) {
  Matrix sums = Matrix::Zero(rows.vectors.rows(), rows.vectors.cols() - rows.words);
  const auto add = [&](uint32_t text, const auto& findVector) {
    const auto [begin, end] = lessons.termsOf(text);
    for (uint32_t term = begin; term < end; ++term) {
      const auto used = lessons.input.rows(term);
      if (used.empty() || std::ranges::min(used) < rows.words) continue;
      const Vector vector = shareOfTerm(end - begin) * findVector();
      for (const uint32_t row : used) sums.col(row - rows.words) += vector;
    }
  };
  const auto sumOfWords = [&](uint32_t text) {
    Vector sum = Vector::Zero(sums.rows());
    for (auto [term, end] = lessons.termsOf(text); term < end; ++term) {
      for (const uint32_t row : lessons.input.rows(term)) {
        if (row < rows.words) sum += Encoder::softplus(rows.weights[row]) * rows.vectors.col(row);
      }
    }
    return sum.normalized().eval();
  };
  for (uint32_t text = 0; text < lessons.targets.cols(); ++text)
    add(text, [&] { return lessons.targets.col(text).cast<float>().eval(); });
  for (const auto& pair : lessons.pairs) {
    for (const size_t side : {0, 1}) add(pair[side], [&] { return sumOfWords(pair[1 - side]); });
  }
  normalizeColumns(sums);
  rows.vectors.rightCols(sums.cols()) = kLengthOfKey * sums;
}

}  // namespace kenning
