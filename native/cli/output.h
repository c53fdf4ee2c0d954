#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/table.h"
#include "records.h"

namespace kenning {

using Json = nlohmann::ordered_json;

template <class Value>
Json toJson(const Value& value) {
  Json json;
  if constexpr (Record<Value>) {
    forEachField(value, [&json](const char* name, const auto& field) { json[name] = toJson(field); });
  } else if constexpr (requires(Value list) { list.emplace_back(); }) {
    json = Json::array();
    for (const auto& item : value) json.push_back(toJson(item));
  } else {
    json = value;
  }
  return json;
}

inline std::string jsonLine(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failOnFile("write", "standard output");
}

template <class Results>
void printScored(const Results& results, bool json) {
  if (json) print(jsonLine(toJson(results)));
  for (const auto& result : json ? Results() : results)
    print(fmt::format("{:.4f}\t{}\n", result.score, textCell(result.text)));
}

}  // namespace kenning
