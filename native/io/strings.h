#pragma once

#include <ankerl/unordered_dense.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace kenning {

struct StringHash {
  using is_transparent = void;
  using is_avalanching = void;
  uint64_t operator()(std::string_view text) const {
    return ankerl::unordered_dense::hash<std::string_view>{}(text);
  }
};

/// These iterate in order of insertion, so what is built from them is repeatable.
template <class Value>
using StringMap = ankerl::unordered_dense::map<std::string, Value, StringHash, std::equal_to<>>;
using StringSet = ankerl::unordered_dense::set<std::string, StringHash, std::equal_to<>>;

/// The position of `text` in `set`, which gains it if it is new.
inline uint32_t intern(StringSet& set, std::string_view text) {
  auto found = set.find(text);
  if (found == set.end()) found = set.emplace(text).first;
  return static_cast<uint32_t>(found - set.begin());
}

/// The keys whose count is at least `least`, commonest first and then in alphabetical order.
template <class Count>
std::vector<std::string> commonest(const StringMap<Count>& counts, size_t most, Count least = 1) {
  std::vector<const std::pair<std::string, Count>*> entries;
  for (const auto& entry : counts) {
    if (entry.second >= least) entries.push_back(&entry);
  }
  std::ranges::sort(entries, [](auto* a, auto* b) {
    return std::tie(b->second, a->first) < std::tie(a->second, b->first);
  });
  std::vector<std::string> keys;
  for (size_t i = 0; i < std::min(most, entries.size()); ++i) keys.push_back(entries[i]->first);
  return keys;
}

inline std::string_view trim(std::string_view text, std::string_view blanks = " \t\r\n") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; (at = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(at + separator.size())) {
    parts.push_back(text.substr(0, at));
  }
  parts.push_back(text);
  return parts;
}

inline std::string_view firstLineOf(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

/// Unlike `split`, this makes no list.
inline auto linesOf(std::string_view text) {
  return std::views::split(text, '\n') |
         std::views::transform([](const auto& line) { return std::string_view(line.begin(), line.end()); });
}

inline std::vector<std::string_view> splitWords(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

inline std::string asciiLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Empty unless all of `text` is one finite number.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace kenning
