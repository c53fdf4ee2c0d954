// Markdown becomes HTML, since it may hold some, and is then read as that.
#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <memory>
#include <mutex>

#include "io/markup.h"
#include "io/strings.h"

// Its own header includes a file that the library does not install.
extern "C" void cmark_gfm_core_extensions_ensure_registered();  // NOLINT(readability-identifier-naming)

namespace kenning {
namespace {

/// Takes the lines between a first "---" or "+++" and the next off the text, if they start with a setting.
std::string_view takeFrontMatter(std::string_view& text) {
  const std::string_view fence = trim(firstLineOf(text));
  if (fence != "---" && fence != "+++") return {};
  const size_t end = text.find(fmt::format("\n{}", fence));
  const std::string_view matter = trim(text.substr(0, end).substr(fence.size()));
  if (end == std::string_view::npos ||
      (!matter.empty() && firstLineOf(matter).find_first_of(":=#") == std::string_view::npos))
    return {};
  text.remove_prefix(end + 1 + fence.size());
  return matter;
}

std::string_view settingIn(std::string_view matter, std::string_view name) {
  for (const std::string_view line : linesOf(matter)) {
    const size_t mark = line.find_first_of(":=");
    if (mark != std::string_view::npos && line.starts_with(name) && trim(line.substr(0, mark)) == name)
      return trim(trim(line.substr(mark + 1)), "\"'");
  }
  return {};
}

std::string htmlOf(std::string_view markdown) {
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(CMARK_OPT_UNSAFE),
                                                                      cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> root(cmark_parser_finish(parser.get()),
                                                                cmark_node_free);
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(root.get(), CMARK_OPT_UNSAFE, cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  return html.get();
}

/// MDX's imports, exports and comments.
bool isScript(std::string_view text) {
  const bool imports = text.starts_with("import ") && (text.contains(" from '") || text.contains(" from \""));
  return imports || text.starts_with("export const ") || text.starts_with("export default ") ||
         text.starts_with("export function ") || (text.starts_with("{/*") && text.ends_with("*/}"));
}

/// Takes out the fences of notes, such as ":::tip".
void removeNoteFences(std::string& text) {
  if (text.ends_with(":::")) text.resize(text.find_last_not_of(": ") + 1);
  if (text.starts_with(":::")) text.erase(0, text.find(' ', text.find_first_not_of(": ")));
  text = std::string(trim(text));
}

/// In lower case, with hyphens for spaces, and without punctuation.
std::string slugOf(std::string_view heading) {
  std::string slug;
  utf8proc_int32_t character = 0;
  for (ssize_t length = 0;
       (length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(heading.data()),
                                  std::ssize(heading), &character)) > 0;
       heading.remove_prefix(static_cast<size_t>(length))) {
    const utf8proc_category_t category = utf8proc_category(character);
    const bool isKept = (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL) ||
                        character == '-' || character == '_' || character == ' ';
    std::array<utf8proc_uint8_t, 4> bytes{};
    if (isKept)
      slug.append(bytes.begin(),
                  bytes.begin() + utf8proc_encode_char(character == ' ' ? '-' : utf8proc_tolower(character),
                                                       bytes.data()));
  }
  return slug;
}

/// A heading may end with its own anchor, as "{#setup}" or "{/*setup*/}".
void giveAnchor(Page::Block& heading, StringMap<uint32_t>& uses) {
  const size_t brace = heading.text.rfind('{');
  const std::string own =
      brace == std::string::npos || !heading.text.ends_with('}') ? "" : heading.text.substr(brace + 1);
  if (own.starts_with('#') || own.starts_with('/')) {
    heading.anchor = trim(own, "#/* }");
    heading.text = std::string(trim(std::string_view(heading.text).substr(0, brace)));
  } else if (heading.anchor.empty()) {
    const std::string slug = slugOf(heading.text);
    const uint32_t earlier = uses[slug]++;
    heading.anchor = earlier == 0 ? slug : fmt::format("{}-{}", slug, earlier);
  }
}

}  // namespace

Page readMarkdown(std::string_view markdown) {
  const std::string_view matter = takeFrontMatter(markdown);
  Page page = readHtml("<body>" + htmlOf(markdown));
  page.title = settingIn(matter, "title");
  page.isDraft = settingIn(matter, "draft") == "true";
  StringMap<uint32_t> uses;
  for (Page::Block& block : page.blocks) {
    if (block.kind == Page::Block::Kind::Heading) giveAnchor(block, uses);
    if (block.kind == Page::Block::Kind::Prose)
      isScript(block.text) ? block.text.clear() : removeNoteFences(block.text);
  }
  std::erase_if(page.blocks, [](const Page::Block& block) { return block.text.empty(); });
  return page;
}

bool isMarkdownExtension(std::string_view extension) {
  return extension == ".md" || extension == ".markdown" || extension == ".mdx";
}

}  // namespace kenning
