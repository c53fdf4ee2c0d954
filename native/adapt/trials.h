// Measures of a model on input that it did not learn from.
#pragma once

#include <functional>

#include "adapt/examples.h"
#include "engine.h"
#include "train/matrix.h"

namespace kenning {

struct Trial {
  std::string name;
  std::function<double(const Engine&)> measure;  ///< Higher is better, up to 1.
};

/// A step of a build, with a trial's results without it and with it.
struct Outcome {
  std::string step;
  std::string trial;
  double before;
  double after;
  bool isKept;
};

/// The positions below `count`, in a seeded order: the tenth that is held back, and the rest.
struct Split {
  Split(size_t count, uint32_t seed);

  std::vector<uint32_t> heldBack;
  std::vector<uint32_t> rest;
};

std::vector<std::string> selectTexts(std::span<const std::string> texts, std::span<const uint32_t> positions);

/// A column for each text, on all threads.
Matrix embedAll(const Engine& model, std::span<const std::string> texts);

/// For each column of `a`, 1 / the place of the same column of `b` among all of those. Their mean.
double meanReciprocalRank(const Matrix& a, const Matrix& b);

/// Finding each text's second half from its first.
Trial halvesTrial(std::span<const std::string> texts);

/// The share of each text's ten nearest by `vectors` that are among its ten nearest by the model.
Trial neighborsTrial(std::string name, std::vector<std::string> texts, const Matrix& vectors);

/// On `tested`. Labels are told by the nearest mean of those of `known`.
Trial examplesTrial(Examples tested, Examples known);

}  // namespace kenning
