// Meaning and letters: the two kinds of evidence that search, matching and the classifier all weigh.
#pragma once

#include "letters/letter_query.h"
#include "search/vector_store.h"

namespace kenning {

/// Rows of text, each as a vector and as words.
struct TextSet {
  /// The engine must outlive the set.
  TextSet(const Engine& engine, const Query& embedding)
      : query(embedding), vectors(engine.dense.dimensions), letters(engine) {}

  /// Adds all of the texts or none. Those that `hasLetters` denies are found by meaning alone.
  void add(Texts texts, const Runner& runner, const std::function<bool(size_t)>& hasLetters = {}) {
    const uint32_t first = vectors.size();
    try {
      vectors.embedAll(letters.engine(), query, texts, runner);
      TypedWords typed;
      for (size_t i = 0; i < texts.size(); ++i) {
        typed.read(!hasLetters || hasLetters(i) ? texts[i] : "", letters.engine().analyzer.folding());
        letters.add(typed.words);
      }
    } catch (...) {
      truncate(first);
      throw;
    }
  }

  void truncate(uint32_t rows) {
    vectors.resize(rows);
    letters.truncate(rows);
  }

  Query query;
  VectorStore vectors;
  LetterIndex letters;
};

/// Adds the two kinds of evidence, and maps their sum to a score.
class Fusion {
 public:
  /// A vector knows little of an identifier, so letters count up to twice as much for a query of those.
  explicit Fusion(float literalShare = 0) : Fusion(1, kWeightOfLetters * (1 + literalShare)) {}
  Fusion(float meaning, float letters) : meaning_(meaning), letters_(letters) {}

  [[nodiscard]] float sum(float cosine, float letters) const {
    return meaning_ * cosine + letters_ * letters;
  }
  [[nodiscard]] float highestSum() const { return sum(1, 1); }

  /// From 0 to 1. A weak sum keeps its value, so that one threshold serves here and for `similarity`.
  [[nodiscard]] float scoreOf(float sum) const {
    sum = std::max(0.0F, sum);
    return std::min(1.0F, sum / (1 + bend() * sum));
  }

  /// A sum that all which have this score reach, rounding and all. Their scores must still be checked.
  [[nodiscard]] float leastSumFor(float score) const {
    constexpr float kRoomForRounding = 0.999F;
    if (score <= 0) return -HUGE_VALF;
    return score > 1 ? HUGE_VALF : kRoomForRounding * score / (1 - bend() * score);
  }

 private:
  static constexpr float kWeightOfLetters = 1.25F;

  [[nodiscard]] float bend() const { return 1 - 1 / highestSum(); }

  float meaning_;
  float letters_;
};

}  // namespace kenning
