#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/markup.h"

namespace kenning {

/// Clean text, with the byte ranges that were link anchors.
struct Paragraph {
  struct Anchor {
    uint32_t begin;
    uint32_t end;
  };

  std::string text;
  std::vector<Anchor> anchors;
  bool continuesText = false;  ///< It is of the same record, page or message as the paragraph before it.
};

using Prose = std::vector<Paragraph>;

/// Bytes that stand round an anchor while markup is being removed.
inline constexpr char kAnchorStart = '\x01';
inline constexpr char kAnchorEnd = '\x02';

/// Adds a line of text whose anchors are marked, with HTML entities decoded and spaces tidied. Letters
/// straight after an anchor belong to it, as in a wiki's `[[dog]]s`.
void addMarkedLine(std::string_view line, Prose& out);

/// A line of WikiExtractor's output: `<a>` elements become anchors, and other tags go.
void addExtractedLine(std::string_view line, Prose& out);

/// A line of a JSON field: as `addExtractedLine` if it closes a tag or breaks a line as HTML does, and
/// otherwise whole, since `List<String>` is no tag.
void addFieldLine(std::string_view line, Prose& out);

/// Without its code blocks.
void addPage(Page page, Prose& out);

}  // namespace kenning
