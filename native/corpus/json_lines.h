// JSON lines. `field` names the text's field in any letter case, and if it is empty means "text".
#pragma once

#include <string>

#include "io/input.h"

namespace kenning {

bool isJsonExtension(std::string_view extension);
bool startsWithJsonObject(Input& input);

/// Refuses a file of which no line could be read: one JSON document, or objects that need a `field`.
void checkFirstJsonLine(Input& input, std::string_view field);

struct JsonText {
  std::string text;
  std::string problem;  ///< If there is no text, the kind of line that this is, in the plural.
};

JsonText textInJsonLine(std::string_view line, std::string_view field);

}  // namespace kenning
