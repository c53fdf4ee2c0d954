// Words as they are spelt, with nothing corrected: the units of matching by letters.
#pragma once

#include <string>
#include <vector>

#include "text/folding.h"

namespace kenning {

struct TypedWord {
  std::string form;  ///< Folded.
  uint32_t begin;    ///< Byte range in the source text.
  uint32_t end;
  uint8_t parts;  ///< 0 for a plain word. "htmlFor" gives "html", "for", and then "htmlfor" with 2 parts.
};

struct TypedWords {
  /// A longer word is cut off here, so it matches by its beginning.
  static constexpr size_t kLongestForm = 48;

  /// Replaces the words with those of `text`, in time linear in it.
  void read(std::string_view text, const Folding& folding);

  std::vector<TypedWord> words;
  FoldedText folded;
};

}  // namespace kenning
