#include "format/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace kenning {

uint64_t hashBytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace kenning
