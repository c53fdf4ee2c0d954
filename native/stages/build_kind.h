// The kinds of build, and the settings that each one reads.
#pragma once

#include "engine.h"
#include "stages/build_inputs.h"

namespace kenning {

enum class BuildKind : uint8_t {
  FromCorpus,
  FromVectors,
  FromTeachers,
  AdaptWords,  ///< A base learns from text alone,
  AdaptRows,   ///< and one with an encoder from a teacher or examples too.
};

/// Refuses inputs that do not go together.
BuildKind kindOfBuild(const BuildInputs& inputs, const Engine* base);

/// As TOML.
std::string usedSettings(const Recipe& recipe, BuildKind kind);

/// Refuses a setting that is not its default, and that this kind of build would not read.
void refuseUnusedSettings(const Recipe& recipe, BuildKind kind);

}  // namespace kenning
