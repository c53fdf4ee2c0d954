// JSON lines, or one JSON array. `field` names the text's field in any letter case, and if empty means
// "text".
#pragma once

#include <nlohmann/json.hpp>

#include "io/input.h"

namespace kenning {

using Json = nlohmann::ordered_json;

/// A discarded value if it is not JSON. Refuses one that is nested too deep to be written out again.
Json parseRecord(std::string_view record);

/// A string as it is, null as nothing, and anything else as JSON.
std::string cellText(const Json& value);

/// By its extension, or if it starts with an object or an array of them.
bool isJson(Input& input);

/// Cuts the input into its records, without parsing them.
class JsonRecords {
 public:
  explicit JsonRecords(Input& input);

  /// It lasts until the next call. A string in an array is given as an object with the field "text".
  std::optional<std::string_view> next();

  /// Refuses a record that is not an object.
  std::optional<Json> nextObject();

  /// Refuses a file whose first record shows that it needs a `field`.
  void requireField(std::string_view field);

 private:
  std::optional<std::string_view> nextOfDocument();

  Input& input_;
  bool inArray_;
  bool isLines_ = false;
  std::string record_;
  bool isPending_ = false;
};

struct JsonText {
  std::string text;
  std::string problem;  ///< If there is no text, the kind of record that this is, in the plural.
};

JsonText textInJsonRecord(std::string_view record, std::string_view field);

}  // namespace kenning
