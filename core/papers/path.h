// Dependency paths, the types of an anchored packed tree's features (Weir et al. 2016).
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "text/grammar.h"

namespace kenning {

/// Up to four steps, a byte each, the first in the highest byte. Steps go up (to a head) and then down.
class DependencyPath {
 public:
  static constexpr size_t kMaxSteps = 4;

  struct Step {
    Relation relation;
    bool up;
  };

  constexpr DependencyPath() = default;
  constexpr explicit DependencyPath(uint32_t bits) : bits_(bits) {}

  [[nodiscard]] constexpr uint32_t bits() const { return bits_; }
  [[nodiscard]] size_t length() const;
  [[nodiscard]] Step operator[](size_t i) const;

  /// Whether each step is a relation and none goes up after one went down.
  [[nodiscard]] bool isValid() const;

  /// This path and then `step`, where a step beside its inverse cancels. Empty if it would go down and then
  /// up, or be too long.
  [[nodiscard]] std::optional<DependencyPath> then(Step step) const;

  /// The path as the head sees it, if it starts from a dependent by `relation`. Empty if it leads to a head
  /// by some other relation, or would be too long.
  [[nodiscard]] std::optional<DependencyPath> offset(Relation relation) const;

  /// In the APT toolkit's notation: "_amod»obj".
  [[nodiscard]] std::string text() const;

  /// For a person: "is the object of build".
  [[nodiscard]] std::string describe(std::string_view word) const;

  bool operator==(const DependencyPath&) const = default;

 private:
  uint32_t bits_ = 0;
};

}  // namespace kenning
