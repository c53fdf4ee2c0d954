#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kenning {

/// Clean text, with the byte ranges that were link anchors.
struct Paragraph {
  struct Anchor {
    uint32_t begin;
    uint32_t end;
  };

  std::string text;
  std::vector<Anchor> anchors;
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

/// Markdown's text, without its code blocks and HTML.
void addMarkdown(std::string_view document, Prose& out);

}  // namespace kenning
