#include "corpus/prose.h"

#include <cmark-gfm.h>

#include <cctype>
#include <memory>

#include "io/strings.h"

namespace kenning {
namespace {

using Document = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

Document parseMarkdown(std::string_view text) {
  return {cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free};
}

bool isAsciiLetter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

/// Decodes the entity that `text` starts with, if any, and says how many bytes it took.
size_t appendEntity(std::string_view text, std::string& out) {
  constexpr size_t kLongestEntity = 12;
  const size_t end = text.substr(0, kLongestEntity).find_first_of("; ");
  if (end != std::string_view::npos && text[end] == ';') {
    const Document document = parseMarkdown(text.substr(0, end + 1));
    cmark_node* node = cmark_node_first_child(cmark_node_first_child(document.get()));
    if (const char* decoded = cmark_node_get_literal(node);
        decoded != nullptr && cmark_node_next(node) == nullptr) {
      out += std::string_view(decoded) == "\u00A0" ? " " : decoded;
      return end + 1;
    }
  }
  out += '&';
  return 1;
}

}  // namespace

void addMarkedLine(std::string_view line, Prose& out) {
  Paragraph paragraph;
  std::string& text = paragraph.text;
  text.reserve(line.size());
  size_t anchorStart = std::string::npos;
  for (size_t at = 0; at < line.size();) {
    const char c = line[at];
    if (c == '&') {
      at += appendEntity(line.substr(at), text);
      continue;
    }
    ++at;
    if (c == kAnchorStart) {
      anchorStart = text.size();
    } else if (c == kAnchorEnd) {
      while (at < line.size() && isAsciiLetter(line[at])) text += line[at++];
      if (anchorStart < text.size()) {
        paragraph.anchors.push_back({static_cast<uint32_t>(anchorStart), static_cast<uint32_t>(text.size())});
      }
      anchorStart = std::string::npos;
    } else if (c != ' ' || (!text.empty() && text.back() != ' ')) {
      text += c;
    }
  }
  if (text.ends_with(' ')) text.pop_back();
  for (auto& anchor : paragraph.anchors)
    anchor.end = std::min(anchor.end, static_cast<uint32_t>(text.size()));
  if (!text.empty()) out.push_back(std::move(paragraph));
}

void addExtractedLine(std::string_view line, Prose& out) {
  std::string marked;
  for (size_t open = 0; (open = line.find('<')) != std::string_view::npos;) {
    const size_t close = line.find_first_of("<>", open + 1);
    const bool isTag = close != std::string_view::npos && line[close] == '>' &&
                       (isAsciiLetter(line[open + 1]) || line[open + 1] == '/');
    marked += line.substr(0, isTag ? open : open + 1);
    if (isTag) {
      const std::string_view tag = line.substr(open, close - open);
      marked += tag.starts_with("<a ") ? kAnchorStart : (tag == "</a" ? kAnchorEnd : ' ');
    }
    line.remove_prefix((isTag ? close : open) + 1);
  }
  addMarkedLine(marked.append(line), out);
}

void addFieldLine(std::string_view line, Prose& out) {
  line.contains("</") || line.contains("<br") ? addExtractedLine(line, out) : addMarkedLine(line, out);
}

void addPage(Page page, Prose& out) {
  for (Page::Block& block : page.blocks) {
    if (block.kind != Page::Block::Kind::Code) out.push_back({std::move(block.text), {}});
  }
}

}  // namespace kenning
