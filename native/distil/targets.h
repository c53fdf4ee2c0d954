// The vector that each text should get: the teachers' beside the base model's, on their main axes.
#pragma once

#include "distil/draft_reader.h"
#include "distil/teachers.h"
#include "stages/recipe.h"
#include "train/encoder_training.h"

namespace kenning {

struct Targets {
  Lessons::Targets vectors;
  Matrix baseWords;  ///< The base's word vectors, mapped among the targets. Zeros for a word that it lacks.
};

/// `base` may be null. If it has an encoder, the targets stay in its space.
Targets findTargets(const Teachers& teachers, const DraftReader& reader, const Engine* base,
                    const Recipe& recipe);

/// Adds each unknown word's and number's signature to its text's target, by these lengths against a rare
/// word's 1. Teachers make little difference between one name or number and another.
void addSignatures(Lessons& lessons, const RowTable& rows, std::array<float, kSignatureKinds> lengths);

}  // namespace kenning
