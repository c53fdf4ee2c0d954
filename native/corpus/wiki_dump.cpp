#include "corpus/wiki_dump.h"

#include <expat.h>
#include <fmt/format.h>

#include <utility>

#include "io/strings.h"
#include "kenning/error.h"

namespace kenning {
namespace {

constexpr size_t kMaxDepth = 64;
constexpr std::string_view kFileSpace = "6";
constexpr std::string_view kCategorySpace = "14";

WikiDump& self(void* dump) { return *static_cast<WikiDump*>(dump); }

}  // namespace

WikiDump::WikiDump(Input& input) : input_(input), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(
      parser_.get(),
      [](void* dump, const char* name, const char** attributes) { self(dump).start(name, attributes); },
      [](void* dump, const char* name) { self(dump).end(name); });
  XML_SetCharacterDataHandler(parser_.get(), [](void* dump, const char* text, int length) {
    self(dump).addText({text, static_cast<size_t>(length)});
  });
}

void WikiDump::refuse(const char* problem) {
  refusal_ = problem;
  XML_StopParser(parser_.get(), XML_FALSE);
}

void WikiDump::addText(std::string_view text) {
  bytesSinceEvent_ = 0;
  if (collecting_ != nullptr && collecting_->append(text).size() > Input::kMaxLineBytes)
    refuse("a page is longer than the limit of 64 MiB");
}

void WikiDump::start(std::string_view element, const char** attributes) {
  bytesSinceEvent_ = 0;
  if (depth_ == 0 && element != "mediawiki") refuse("this XML is not a MediaWiki dump");
  if (++depth_ > kMaxDepth) refuse("elements are nested deeper than the limit of 64");
  if (element == "redirect") page_.redirect = true;
  if (element == "title") collecting_ = &page_.title;
  if (element == "ns") collecting_ = &page_.space;
  if (element == "text") collecting_ = &page_.text;
  for (; element == "namespace" && attributes[0] != nullptr; attributes += 2) {
    const std::string_view value = attributes[1];
    const bool isHidden =
        std::string_view(attributes[0]) == "key" && (value == kFileSpace || value == kCategorySpace);
    if (isHidden && hiddenSpaces_.size() < 2) collecting_ = &hiddenSpaces_.emplace_back();
  }
  if (collecting_ != nullptr) collecting_->clear();
}

void WikiDump::end(std::string_view element) {
  --depth_;
  if (element == "namespace" && collecting_ != nullptr) *collecting_ = asciiLower(*collecting_);
  collecting_ = nullptr;
  if (element != "page") return;
  Page page = std::exchange(page_, {});
  lastTitle_ = std::move(page.title);
  if (page.redirect || (!page.space.empty() && page.space != "0")) {
    ++otherPages_;
  } else {
    ++articles_;
    ready_.push_back(std::move(page.text));
  }
}

void WikiDump::parseMore() {
  const std::string_view bytes = input_.peek(1);
  finished_ = bytes.empty();
  // Expat holds a tag or a comment in memory until it ends.
  bytesSinceEvent_ += bytes.size();
  if (bytesSinceEvent_ > Input::kMaxLineBytes) input_.fail("a tag is longer than the limit of 64 MiB");
  const auto status =
      XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), finished_ ? 1 : 0);
  input_.skip(bytes.size());
  if (refusal_ != nullptr) input_.fail(refusal_);
  if (status == XML_STATUS_OK) return;
  if (finished_) input_.fail("the dump is cut off");
  input_.fail(fmt::format("{} in line {}", XML_ErrorString(XML_GetErrorCode(parser_.get())),
                          XML_GetCurrentLineNumber(parser_.get())));
}

std::optional<std::string> WikiDump::nextArticle() {
  try {
    while (ready_.empty() && !finished_) parseMore();
  } catch (const Error& error) {
    if (lastTitle_.empty()) throw;
    throw Error(errors::kBadInput, fmt::format("{}. Read {} articles, up to the page \"{}\"", error.what(),
                                               articles_, lastTitle_));
  }
  if (ready_.empty()) return std::nullopt;
  std::string text = std::move(ready_.front());
  ready_.pop_front();
  return text;
}

}  // namespace kenning
