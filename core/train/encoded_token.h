#pragma once

#include <cstdint>

#include "format/string_table.h"
#include "text/grammar.h"

namespace kenning {

/// A token of the parsed corpus, in the vocabulary's numbers.
struct EncodedToken {
  uint32_t word = kNone;
  uint32_t phrase = kNone;  ///< The listed phrase that it makes with its head.
  int16_t toHead = 0;       ///< The head's position less its own. 0 for a root.
  Relation relation = Relation::Root;
  bool startsParagraph = false;
};

}  // namespace kenning
