#include "corpus/json_lines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::string_view kDefaultField = "text";
constexpr int kMaxJsonDepth = 1000;

std::string_view startOf(Input& input) {
  constexpr size_t kSample = 16384;
  return trim(input.peek(kSample));
}

/// The line's object with no field but the wanted one. The others are dropped as they are read, since a tree
/// of small values takes many times the bytes of its text.
nlohmann::json withOnlyField(std::string_view line, std::string_view field) {
  using Event = nlohmann::json::parse_event_t;
  const std::string wanted = asciiLower(field);
  const auto keep = [&wanted](int depth, Event event, const nlohmann::json& parsed) {
    const bool opens = event == Event::object_start || event == Event::array_start;
    if (opens && depth >= kMaxJsonDepth)
      throw Error(errors::kLimitExceeded, fmt::format("JSON lines nested over {} deep", kMaxJsonDepth));
    if (event == Event::key) return depth == 1 && asciiLower(parsed.get_ref<const std::string&>()) == wanted;
    return !opens || (depth == 0 && event == Event::object_start);
  };
  return nlohmann::json::parse(line, keep, false);
}

}  // namespace

bool isJsonExtension(std::string_view extension) {
  return extension == ".json" || extension == ".jsonl" || extension == ".ndjson";
}

bool startsWithJsonObject(Input& input) {
  const std::string_view start = startOf(input);
  return start.starts_with('{') && trim(start.substr(1)).starts_with('"');
}

void checkFirstJsonLine(Input& input, std::string_view field) {
  const std::string_view line = firstLineOf(startOf(input));
  if (line.starts_with('[') || trim(line) == "{")
    input.fail("this is one JSON document. Kenning reads JSON lines: convert it with `jq -c '.[]'`");
  if (!field.empty()) return;
  const auto object = nlohmann::json::parse(line, nullptr, false);
  if (!object.is_object()) return;
  std::vector<std::string> names;
  for (const auto& item : object.items()) names.push_back(item.key());
  if (std::ranges::find(names, kDefaultField, asciiLower) != names.end()) return;
  input.fail(fmt::format("no field is named \"text\". Choose one with --field: {}", fmt::join(names, ", ")));
}

JsonText textInJsonLine(std::string_view line, std::string_view field) {
  if (field.empty()) field = kDefaultField;
  nlohmann::json object;
  try {
    object = withOnlyField(line, field);
  } catch (const Error& tooDeep) {
    return {"", tooDeep.what()};
  }
  if (!object.is_object()) return {"", "lines that are not JSON objects"};
  const auto text = std::find_if(object.begin(), object.end(), std::mem_fn(&nlohmann::json::is_string));
  if (text == object.end()) return {"", fmt::format("JSON lines with no text in \"{}\"", field)};
  return {std::move(text->get_ref<std::string&>()), ""};
}

}  // namespace kenning
