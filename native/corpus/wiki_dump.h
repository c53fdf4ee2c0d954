#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "io/input.h"

struct XML_ParserStruct;

namespace kenning {

/// Streams the wikitext of the articles in a MediaWiki XML dump.
class WikiDump {
 public:
  explicit WikiDump(Input& input);

  /// Throws if the dump is cut off or malformed, saying how far it got.
  std::optional<std::string> nextArticle();

  /// Redirects, and pages outside the article namespace.
  [[nodiscard]] uint64_t otherPages() const { return otherPages_; }

  /// The wiki's own names for files and categories, in lower case, once an article has been read.
  [[nodiscard]] const std::vector<std::string>& hiddenSpaces() const { return hiddenSpaces_; }

 private:
  struct Page {
    std::string title, space, text;
    bool redirect = false;
  };

  void start(std::string_view element, const char** attributes);
  void end(std::string_view element);
  void addText(std::string_view text);
  void refuse(const char* problem);
  void parseMore();

  Input& input_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::deque<std::string> ready_;
  std::vector<std::string> hiddenSpaces_;
  Page page_;
  std::string* collecting_ = nullptr;
  std::string lastTitle_;
  uint64_t articles_ = 0;
  uint64_t otherPages_ = 0;
  size_t depth_ = 0;
  size_t bytesSinceEvent_ = 0;
  const char* refusal_ = nullptr;
  bool finished_ = false;
};

}  // namespace kenning
