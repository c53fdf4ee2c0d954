#pragma once

#include <array>
#include <cstdint>

#include "format/string_table.h"
#include "text/lexicon.h"
#include "text/token.h"

namespace kenning {

/// The embedding rows whose sum stands for a token in the network.
struct Features {
  enum Slot : uint8_t { kShape, kWord, kContext, kTagClass = kContext + 3, kSuffix, kSlots = kSuffix + 3 };

  /// Row 0 is all zeros, and stands for a feature that is missing.
  static constexpr uint16_t kAbsent = 0;
  static constexpr size_t kMakeups = 7;
  static constexpr size_t kFirstShapeRow = 1;
  static constexpr size_t kFirstCodeRow = kFirstShapeRow + 5 * kMakeups;
  static constexpr size_t kCodeRows = 256;
  static constexpr size_t kFirstSuffixRow = kFirstCodeRow + 4 * kCodeRows;
  static constexpr size_t kSuffixRows = 512;
  static constexpr size_t kFirstWordRow = kFirstSuffixRow + kSuffixRows;

  static constexpr uint16_t shapeRow(Capitals capitals, Makeup makeup) {
    return static_cast<uint16_t>(kFirstShapeRow + static_cast<size_t>(capitals) * kMakeups +
                                 static_cast<size_t>(makeup));
  }

  std::array<uint16_t, kSlots> rows{};
};

/// `commonWords` are the forms that have a row of their own.
Features featuresOf(const Token& token, const Lexicon& lexicon, const StringTable& commonWords);

}  // namespace kenning
