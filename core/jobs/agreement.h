#pragma once

#include "jobs/details.h"

namespace kenning {

/// Pairs off two texts' words, and judges what is left over.
class Agreement {
 public:
  /// The arguments must outlive the agreement. Its time is linear in the texts.
  Agreement(const Details& a, const Details& b, const Engine& engine);

  /// Whether they agree on numbers, codes, names, negation and direction, and each word that only one has is
  /// slight or has a cosine of `leastCosine` with a word that only the other has. Sentences whose vectors are
  /// very close may differ in any plain word.
  [[nodiscard]] bool holds(float leastCosine, bool isClose) const;

  /// Whether one writes out an abbreviation of the other, or spaces its letters otherwise.
  [[nodiscard]] bool hasRespellings() const {
    return !sides_[0].respellings.empty() || !sides_[1].respellings.empty();
  }

  /// The text of `a` (0) or `b` (1), with those parts as the other writes them.
  [[nodiscard]] std::string respelled(size_t side) const;

 private:
  enum class Leftover : uint8_t { Nothing, CommonWord, Word, Telling };

  struct Respelling {
    uint32_t part;
    std::string_view text;
  };

  struct Side {
    const Details& details;
    std::vector<uint32_t> partners;  // For each part, one of the other side's, or `kNone`.
    std::vector<uint32_t> unpaired;
    std::vector<Respelling> respellings;

    const Details::Part& operator[](size_t part) const { return details.parts[part]; }
    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(partners.size()); }
  };

  void pairEqualKeys();
  [[nodiscard]] bool isShortFor(const Details::Part& brief, const Details::Part& whole) const;
  void pairRespellings(Side& own, Side& other) const;
  [[nodiscard]] Leftover leftoverOf(const Side& own, const Side& other, float leastCosine) const;
  [[nodiscard]] bool replacesOneWord() const;
  [[nodiscard]] bool swapsRoles() const;
  [[nodiscard]] bool swapsSides() const;

  const Engine& engine_;
  std::array<Side, 2> sides_;
};

}  // namespace kenning
