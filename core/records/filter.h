#pragma once

#include "records/index_state.h"

namespace kenning {

/// The rows of the records that have one of the values for each name among them.
std::vector<uint32_t> rowsPassing(const IndexState& state, std::span<const Value> filter);

}  // namespace kenning
