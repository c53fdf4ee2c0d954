#include "corpus/wikitext.h"

#include <array>
#include <cctype>
#include <span>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kMaxNesting = 40;
constexpr char kUnclosed = '\x03';  // Marks an opening bracket in the output until its match replaces it.
constexpr auto npos = std::string_view::npos;

constexpr std::array<std::string_view, 16> kElementsWithoutProse = {
    "ref",   "references", "math", "chem",  "gallery", "timeline",        "imagemap", "score",
    "hiero", "source",     "pre",  "table", "graph",   "syntaxhighlight", "mapframe", "includeonly"};

constexpr std::array<std::string_view, 9> kClosingHeadings = {
    "references",   "external links", "see also",  "further reading",     "notes",
    "bibliography", "sources",        "footnotes", "notes and references"};

constexpr std::array<std::string_view, 11> kTemplatesShowingFirstArgument = {
    "nowrap", "nobr", "small", "smaller", "big", "em", "abbr", "val", "quote", "sic", "nihongo"};

std::string renderTemplate(std::string_view inside) {
  const std::string name =
      asciiLower(trim(inside.substr(0, std::min<size_t>(inside.find_first_of("|:"), 40))));
  if (name == "formatnum") return std::string(trim(split(inside.substr(inside.find(':') + 1), "|")[0]));
  if (name == "ndash" || name == "snd" || name == "mdash") return name == "snd" ? " \u2013 " : "\u2013";
  if (name == "nbsp") return " ";
  if (name == "'s") return "'s";
  const bool measure = name == "convert" || name == "cvt";
  const bool foreign = name == "lang" || name == "transl";
  if (!measure && !foreign && name != "as of" && !name.starts_with("lang-") &&
      !std::ranges::contains(kTemplatesShowingFirstArgument, name)) {
    return {};
  }
  auto parts = split(inside, "|");
  std::erase_if(parts, [](std::string_view part) { return part.contains('='); });
  if (parts.size() < 2) return {};
  if (foreign) return std::string(parts.back());
  std::string text = std::string(name == "as of" ? "As of " : "").append(parts[1]);
  const bool range = parts.size() > 4 && parseNumber<double>(parts[3]).has_value();
  for (size_t i = 2; measure && i < std::min<size_t>(parts.size(), range ? 5 : 3); ++i)
    text.append(" ").append(parts[i]);
  return text;
}

std::string renderLink(std::string_view inside, std::span<const std::string> hiddenSpaces) {
  const size_t bar = inside.find('|');
  const std::string_view target = trim(inside.substr(0, bar));
  if (const size_t colon = target.find(':'); colon != npos && colon > 0) {
    const std::string space = asciiLower(target.substr(0, colon));
    const bool otherLanguage =
        bar == npos && target.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == colon;
    // Every wiki knows the English names.
    if (otherLanguage || space == "file" || space == "image" || space == "category" ||
        std::ranges::count(hiddenSpaces, space) > 0)
      return {};
  }
  const std::string_view label = bar == npos ? trim(target, ":") : inside.substr(bar + 1);
  return kAnchorStart + std::string(label) + kAnchorEnd;
}

/// Resolves markup in one pass: an opener notes its place in the output, and its closer rewrites what
/// follows.
class MarkupRemover {
 public:
  MarkupRemover(std::string_view source, std::span<const std::string> hiddenSpaces)
      : source_(source), hiddenSpaces_(hiddenSpaces) {
    out_.reserve(source.size() / 2);
  }

  std::string run() && {
    static constexpr auto kSpecial = [] {
      std::array<bool, 256> special{};
      for (const char c : std::string_view("{}[]<'|_\x01\x02\x03")) special[static_cast<uint8_t>(c)] = true;
      return special;
    }();
    while (at_ < source_.size()) {
      const size_t start = at_;
      while (at_ < source_.size() && !kSpecial[static_cast<uint8_t>(source_[at_])]) ++at_;
      out_.append(source_, start, at_ - start);
      if (at_ < source_.size() && !takeMarkup()) out_ += source_[at_++];
    }
    return std::move(out_);
  }

 private:
  enum class Kind : uint8_t { Template, Link, Table, WebLink };
  struct Opener {
    Kind kind;
    size_t at;
  };

  [[nodiscard]] bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }

  [[nodiscard]] bool startsLine() const {
    const size_t before = at_ == 0 ? npos : source_.find_last_not_of(" :", at_ - 1);
    return before == npos || source_[before] == '\n';
  }

  bool open(Kind kind, size_t length) {
    if (openers_.size() < kMaxNesting) openers_.push_back({kind, out_.size()});
    out_ += kUnclosed;
    at_ += length;
    return true;
  }

  template <class Render>
  bool close(Kind kind, size_t length, const Render& render) {
    at_ += length;
    const auto opener =
        std::find_if(openers_.rbegin(), openers_.rend(), [kind](auto o) { return o.kind == kind; });
    if (opener == openers_.rend()) return true;
    const std::string text = render(std::string_view(out_).substr(opener->at + 1));
    out_.replace(opener->at, npos, text);
    openers_.erase(opener.base() - 1, openers_.end());
    return true;
  }

  /// Moves past the next `closer`. One that is missing is remembered, so that it is searched for only once.
  bool skipPast(std::string_view closer) {
    const size_t end = missing_.contains(closer) ? npos : source_.find(closer, at_);
    if (end == npos) missing_.emplace(closer);
    if (end != npos) at_ = end + closer.size();
    return end != npos;
  }

  bool takeTag() {
    if (sees("<!--")) {
      if (!skipPast("-->")) at_ = source_.size();
      return true;
    }
    const size_t end = source_.find_first_of("<>", at_ + 1);
    if (end == npos || source_[end] != '>') return false;
    const std::string_view tag = source_.substr(at_ + 1, end - at_ - 1);
    if (tag.empty() || (tag[0] != '/' && std::isalpha(static_cast<unsigned char>(tag[0])) == 0)) return false;
    at_ = end + 1;
    const std::string name = asciiLower(tag.substr(0, tag.find_first_of(" /\n")));
    if (!tag.ends_with('/') && std::ranges::contains(kElementsWithoutProse, name) && skipPast("</" + name))
      skipPast(">");
    if (const size_t start = at_; name == "nowiki" && !tag.ends_with('/') && skipPast("</nowiki>"))
      out_ += source_.substr(start, source_.rfind('<', at_ - 1) - start);
    if (name == "br") out_ += ' ';
    return true;
  }

  bool takeMagicWord() {
    const size_t end = source_.substr(0, at_ + 24).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", at_ + 2);
    if (end == npos || !source_.substr(end).starts_with("__")) return false;
    at_ = end + 2;
    return true;
  }

  bool takeMarkup() {
    const auto nothing = [](std::string_view) { return std::string(); };
    const auto webLinkLabel = [](std::string_view inside) {
      return std::string(inside.substr(std::min(inside.find(' '), inside.size())));
    };
    switch (source_[at_]) {
      case '{':
        return sees("{{") ? open(Kind::Template, 2) : sees("{|") && startsLine() && open(Kind::Table, 2);
      case '}':
        return sees("}}") && close(Kind::Template, 2, renderTemplate);
      case '|':
        return sees("|}") && !sees("|}}") && startsLine() && close(Kind::Table, 2, nothing);
      case '[':
        return sees("[[") ? open(Kind::Link, 2) : (sees("[http") || sees("[//")) && open(Kind::WebLink, 1);
      case ']':
        if (!openers_.empty() && openers_.back().kind == Kind::WebLink)
          return close(Kind::WebLink, 1, webLinkLabel);
        return sees("]]") && close(Kind::Link, 2, [this](std::string_view inside) {
                 return renderLink(inside, hiddenSpaces_);
               });
      case '<':
        return takeTag();
      case '_':
        return sees("__") && takeMagicWord();
      case '\'':
        if (!sees("''")) return false;
        at_ = std::min(source_.find_first_not_of('\'', at_), source_.size());
        return true;
      default:
        ++at_;
        return true;
    }
  }

  std::string_view source_;
  std::span<const std::string> hiddenSpaces_;
  size_t at_ = 0;
  std::string out_;
  std::vector<Opener> openers_;
  StringSet missing_;
};

/// Closes the holes that dropped templates leave, as in "Paris ( ; French) is" and "Paris () is".
std::string withoutEmptyBrackets(std::string_view line) {
  std::string tidy;
  for (size_t open = 0; (open = line.find('(')) != npos;) {
    const size_t content = std::min(line.find_first_not_of(" ,;", open + 1), line.size());
    const bool empty = line.substr(content).starts_with(')');
    tidy += line.substr(0, empty ? open : open + 1);
    if (empty && tidy.ends_with(' ')) tidy.pop_back();
    line.remove_prefix(content + (empty ? 1 : 0));
  }
  return tidy.append(line);
}

}  // namespace

void addWikitext(std::string_view wikitext, Prose& out, std::span<const std::string> hiddenSpaces) {
  const std::string text = MarkupRemover(wikitext, hiddenSpaces).run();
  bool inClosingSection = false;
  for (std::string_view line : linesOf(text)) {
    line = trim(line.substr(0, line.find(kUnclosed)));
    if (line.starts_with("==") && !line.starts_with("===")) {
      inClosingSection = std::ranges::contains(kClosingHeadings, asciiLower(trim(line, "= ")));
    }
    if (inClosingSection || line.empty() || line.find_first_of("=|!") == 0 || line.starts_with("----"))
      continue;
    const std::string_view prose = line.substr(std::min(line.find_first_not_of("*#:; "), line.size()));
    const bool listItem = prose.size() < line.size();
    if (!listItem || prose.ends_with('.')) addMarkedLine(withoutEmptyBrackets(prose), out);
  }
}

}  // namespace kenning
