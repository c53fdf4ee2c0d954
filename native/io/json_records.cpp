#include "io/json_records.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

Json parseRecord(std::string_view record) {
  // JavaScript writes a whole number without a point, and records must be the same from both.
  constexpr double kLargestExact = 9e15;
  const auto check = [](int depth, Json::parse_event_t, Json& parsed) {
    if (depth >= kMaxJsonDepth)
      throw Error(errors::kLimitExceeded, fmt::format("JSON is nested over {} deep", kMaxJsonDepth));
    if (const auto* number = parsed.get_ptr<const double*>();
        number != nullptr && *number == std::trunc(*number) && std::abs(*number) < kLargestExact)
      parsed = static_cast<int64_t>(*number);
    return true;
  };
  return Json::parse(record, check, false);
}

std::string cellText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : value.dump());
}

bool isJson(Input& input) {
  const std::string extension = contentExtension(input.name());
  const std::string_view start = startOf(input);
  const std::string_view first = start.starts_with('[') ? trim(start.substr(1)) : start;
  return extension == ".json" || extension == ".jsonl" || extension == ".ndjson" ||
         (first.starts_with('{') && trim(first.substr(1)).starts_with('"'));
}

JsonRecords::JsonRecords(Input& input) : input_(input), inArray_(startOf(input).starts_with('[')) {
  isLines_ = !inArray_ && trim(firstLineOf(startOf(input))) != "{";
  if (inArray_) input.skipLines(input.peek(1).find('[') + 1);
}

/// A record ends where its brackets are closed, outside any string.
std::optional<std::string_view> JsonRecords::nextOfDocument() {
  for (std::string_view rest;
       !(rest = input_.peek(1)).empty() && trim(rest.substr(0, 1), " \t\r\n,").empty();)
    input_.skipLines(1);
  std::string_view rest = input_.peek(1);
  if (rest.empty() && inArray_) input_.fail("the JSON array is cut off");
  if (rest.empty()) return std::nullopt;
  if (inArray_ && rest[0] == ']') {
    input_.skip(1);
    inArray_ = false;
    if (!startOf(input_).empty()) input_.fail("more follows the JSON array");
    return std::nullopt;
  }
  size_t end = 0;
  int64_t depth = 0;
  for (bool inString = false, escaped = false; end == 0 || depth > 0 || inString; ++end) {
    if (end > Input::kMaxLineBytes) input_.fail("a JSON record is longer than the limit of 64 MiB");
    if (end == rest.size()) rest = input_.peek(end + 1);
    if (end == rest.size()) input_.fail("the JSON is cut off");
    const char mark = rest[end];
    if (mark == '"' && !escaped) inString = !inString;
    escaped = inString && !escaped && mark == '\\';
    if (!inString) depth += (mark == '{' || mark == '[' ? 1 : 0) - (mark == '}' || mark == ']' ? 1 : 0);
  }
  input_.skipLines(end);
  // A string stands for its own text.
  if (rest[0] == '"') return record_ = fmt::format(R"({{"{}":{}}})", kDefaultField, rest.substr(0, end));
  return rest.substr(0, end);
}

std::optional<std::string_view> JsonRecords::next() {
  if (std::exchange(isPending_, false)) return record_;
  if (!isLines_) return nextOfDocument();
  auto line = input_.line();
  while (line && trim(*line).empty()) line = input_.line();
  return line;
}

std::optional<Json> JsonRecords::nextObject() {
  const auto record = next();
  if (!record) return std::nullopt;
  Json object;
  try {
    object = parseRecord(*record);
  } catch (const Error& tooDeep) {
    input_.fail(tooDeep.what());
  }
  if (!object.is_object()) input_.fail("this is not a JSON object");
  return object;
}

void JsonRecords::requireField(std::string_view field) {
  constexpr size_t kLongestShown = 16384;
  const auto first = next();
  if (!first) return;
  record_ = std::string(*first);
  isPending_ = true;
  if (!field.empty() || record_.size() > kLongestShown) return;
  const auto object = nlohmann::json::parse(record_, nullptr, false);
  if (!object.is_object()) return;
  std::vector<std::string> names;
  for (const auto& item : object.items()) names.push_back(item.key());
  if (std::ranges::contains(names, kDefaultField, asciiLower)) return;
  input_.fail(fmt::format("no field is named \"text\". Choose one with --field: {}", fmt::join(names, ", ")));
}

JsonText textInJsonRecord(std::string_view record, std::string_view field) {
  if (field.empty()) field = kDefaultField;
  nlohmann::json object;
  try {
    object = withOnlyField(record, field);
  } catch (const Error& tooDeep) {
    return {"", tooDeep.what()};
  }
  if (!object.is_object()) return {"", "lines that are not JSON objects"};
  const auto text = std::find_if(object.begin(), object.end(), std::mem_fn(&nlohmann::json::is_string));
  if (text == object.end()) return {"", fmt::format("JSON lines with no text in \"{}\"", field)};
  return {std::move(text->get_ref<std::string&>()), ""};
}

}  // namespace kenning
