#pragma once

#include <fmt/format.h>

#include "io/json_records.h"
#include "io/table.h"
#include "result_fields.h"

namespace kenning {

template <class Value>
Json toJson(const Value& value) {
  Json json;
  if constexpr (HasFields<Value>) {
    forEachField(value, [&json](const char* name, const auto& field) { json[name] = toJson(field); });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) json = toJson(*value);
  } else if constexpr (requires(Value list) { list.emplace_back(); }) {
    json = Json::array();
    for (const auto& item : value) json.push_back(toJson(item));
  } else {
    json = value;
  }
  return json;
}

std::string jsonLine(const Json& json);

/// To standard output. Throws if it cannot be written.
void print(const std::string& text);

/// A line for each of the texts, of which there is at least one, with its share of `values`.
std::string vectorLines(std::span<const std::string> texts, std::span<const float> values, bool json);

template <class Results>
void printScored(const Results& results, bool json) {
  if (json) {
    print(jsonLine(toJson(results)));
    return;
  }
  for (const auto& result : results) print(fmt::format("{:.4f}\t{}\n", result.score, textCell(result.text)));
}

}  // namespace kenning
