#pragma once

#include "stages/build_model.h"

namespace kenning {

/// Coverage, new words, what each step gained, phrases and tensor fit by type, sample neighbours, sizes and
/// times.
std::string buildReport(Stages& stages, const BuiltModel& built);

/// Bytes by section, and how many words have each number of bits.
std::string sizeReport(const Engine& model);

/// What `packed` lacks of `original`.
std::string lossReport(const Engine& original, const Engine& packed);

}  // namespace kenning
