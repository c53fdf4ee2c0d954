#include <libxml/HTMLparser.h>

#include <memory>

#include "io/markup.h"
#include "io/strings.h"

namespace kenning {
namespace {

using Kind = Page::Block::Kind;

bool isAmong(std::string_view name, std::string_view names) {
  return std::ranges::count(splitWords(names), name) > 0;
}

std::string_view viewOf(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::optional<std::string_view> attributeOf(const xmlNode& node, std::string_view name) {
  for (const xmlAttr* attribute = node.properties; attribute != nullptr; attribute = attribute->next) {
    if (viewOf(attribute->name) == name)
      return attribute->children == nullptr ? "" : viewOf(attribute->children->content);
  }
  return std::nullopt;
}

// NOLINTBEGIN(misc-no-recursion): libxml2 limits the depth
template <class Test>
const xmlNode* findElement(const xmlNode* node, const Test& test) {
  for (; node != nullptr; node = node->next) {
    if (node->type != XML_ELEMENT_NODE) continue;
    if (const xmlNode* found = test(*node) ? node : findElement(node->children, test)) return found;
  }
  return nullptr;
}

class Walker {
 public:
  void visit(const xmlNode& node) {
    if (node.type == XML_TEXT_NODE) return addText(viewOf(node.content));
    if (node.type != XML_ELEMENT_NODE || !isSeen(node)) return;
    static const StringSet blocks = setOf(
        "p div li dt dd tr pre blockquote section article aside header footer details summary figcaption "
        "caption "
        "table ul ol dl hr form title h1 h2 h3 h4 h5 h6");
    const std::string_view name = viewOf(node.name);
    const bool isBlock = blocks.contains(name) && open_.kind == Kind::Prose;
    if (isBlock) endBlock();
    if (isBlock && name == "pre") open_.kind = Kind::Code;
    if (isBlock && name.size() == 2 && name[0] == 'h' && name != "hr")
      open_ = {Kind::Heading, "", std::string(anchorOf(node))};
    const size_t before = open_.text.size();
    for (const xmlNode* child = node.children; child != nullptr; child = child->next) visit(*child);
    // The "#" or "¶" that links a heading to itself.
    constexpr size_t kLongestSign = 4;
    if (name == "a" && open_.kind == Kind::Heading &&
        attributeOf(node, "href").value_or("").starts_with('#') &&
        open_.text.size() - before <= kLongestSign &&
        std::none_of(open_.text.begin() + static_cast<ptrdiff_t>(before), open_.text.end(), isAlphanumeric))
      open_.text.resize(before);
    if (name == "br" || name == "td" || name == "th" || (!isBlock && blocks.contains(name)))
      addText(open_.kind == Kind::Code ? "\n" : " ");
    if (isBlock) endBlock();
  }

  std::vector<Page::Block> finish() {
    endBlock();
    return std::move(blocks_);
  }

 private:
  static bool isAlphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

  static StringSet setOf(std::string_view names) {
    StringSet set;
    for (const std::string_view name : splitWords(names)) set.emplace(name);
    return set;
  }

  static bool isSeen(const xmlNode& node) {
    static const StringSet unseen = setOf("head script style template noscript nav svg button select iframe");
    return !unseen.contains(viewOf(node.name)) && !attributeOf(node, "hidden") &&
           attributeOf(node, "aria-hidden") != "true" && attributeOf(node, "role") != "navigation";
  }

  /// Site generators put the id on the heading, on a link inside it, or on the section that it opens.
  static std::string_view anchorOf(const xmlNode& heading) {
    const auto idOf = [](const xmlNode& node) {
      return attributeOf(node, "id").value_or(attributeOf(node, "name").value_or(""));
    };
    if (!idOf(heading).empty()) return idOf(heading);
    if (const xmlNode* inner =
            findElement(heading.children, [&](const xmlNode& node) { return !idOf(node).empty(); }))
      return idOf(*inner);
    const xmlNode* before = heading.prev;
    while (before != nullptr && (before->type != XML_ELEMENT_NODE || before->children == nullptr))
      before = before->prev;
    return before == nullptr && heading.parent->type == XML_ELEMENT_NODE ? idOf(*heading.parent) : "";
  }

  void addText(std::string_view text) {
    constexpr std::string_view kFixedSpace = "\u00A0";
    for (std::string& out = open_.text; !text.empty();) {
      const bool isFixed = text.starts_with(kFixedSpace);
      const bool isSpace =
          isFixed || (open_.kind != Kind::Code && std::isspace(static_cast<unsigned char>(text[0])) != 0);
      if (!isSpace || !out.ends_with(' ')) out += isSpace ? ' ' : text[0];
      text.remove_prefix(isFixed ? kFixedSpace.size() : 1);
    }
  }

  void endBlock() {
    Page::Block block = std::exchange(open_, {});
    block.text = std::string(trim(block.text));
    if (!block.text.empty()) blocks_.push_back(std::move(block));
  }

  Page::Block open_;
  std::vector<Page::Block> blocks_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Page readHtml(std::string_view html) {
  constexpr int kOptions =
      HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE;
  const std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxt*)> parser(htmlNewParserCtxt(),
                                                                          htmlFreeParserCtxt);
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      htmlCtxtReadMemory(parser.get(), html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                         kOptions),
      xmlFreeDoc);
  const xmlError* error = xmlCtxtGetLastError(parser.get());
  const xmlNode* root = xmlDocGetRootElement(document.get());
  Page page{.isCutShort = error != nullptr && error->code == XML_ERR_RESOURCE_LIMIT};
  const xmlNode* head = findElement(root, [](const xmlNode& node) { return viewOf(node.name) == "head"; });
  const auto isTitle = [](const xmlNode& node) { return viewOf(node.name) == "title"; };
  if (const xmlNode* title = head == nullptr ? nullptr : findElement(head->children, isTitle)) {
    Walker walker;
    walker.visit(*title);
    for (const Page::Block& block : walker.finish()) page.title = block.text;
  }
  const xmlNode* main = findElement(root, [](const xmlNode& node) {
    return viewOf(node.name) == "main" || attributeOf(node, "role") == "main";
  });
  Walker walker;
  for (const xmlNode* node = main != nullptr ? main->children : root; node != nullptr; node = node->next)
    walker.visit(*node);
  page.blocks = walker.finish();
  return page;
}

bool isHtmlExtension(std::string_view extension) { return isAmong(extension, ".html .htm .xhtml"); }

}  // namespace kenning
