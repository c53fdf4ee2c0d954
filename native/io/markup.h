// What a reader sees of a page of HTML or Markdown.
#pragma once

#include <string>
#include <vector>

namespace kenning {

struct Page {
  /// A heading, a paragraph, a list's item or a table's row.
  struct Block {
    enum class Kind : uint8_t { Prose, Code, Heading };

    Kind kind = Kind::Prose;
    std::string text;
    std::string anchor;  ///< Of a heading, if a link can lead to it.
  };

  std::string title;  ///< From `<title>` or the front matter.
  bool isDraft = false;
  bool isCutShort = false;  ///< At an element nested over 2,048 deep.
  std::vector<Block> blocks;
};

/// Without scripts, styles, navigation and what is hidden. If the page has a `<main>`, that alone.
Page readHtml(std::string_view html);

/// GitHub's Markdown or MDX, without front matter and imports. Headings have the anchors that GitHub gives.
Page readMarkdown(std::string_view markdown);

bool isMarkdownExtension(std::string_view extension);
bool isHtmlExtension(std::string_view extension);

}  // namespace kenning
