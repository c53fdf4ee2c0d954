#pragma once

#include <cstdint>
#include <string_view>

namespace kenning {

/// XXH3, 64 bits. Stored models depend on these values, so the function can never change.
uint64_t hashBytes(std::string_view bytes, uint64_t seed = 0);

}  // namespace kenning
