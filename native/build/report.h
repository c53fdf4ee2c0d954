#pragma once

#include "build/build.h"

namespace kenning {

/// Coverage, phrases and tensor fit by type, sample neighbours, sizes and times.
std::string buildReport(Build& build, const Engine& model);

/// Bytes by section, and how many words have each number of bits.
std::string sizeReport(const Engine& model);

/// What `packed` lacks of `original`.
std::string lossReport(const Engine& original, const Engine& packed);

}  // namespace kenning
