#pragma once

#include <nlohmann/json.hpp>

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

inline std::string jsonLine(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace kenning
