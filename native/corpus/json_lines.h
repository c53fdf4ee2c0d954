// JSON lines. `field` names the text's field in any letter case, and if it is empty means "text".
#pragma once

#include <optional>

#include "corpus/prose.h"
#include "io/input.h"

namespace kenning {

/// Refuses a file of which no line could be read: one JSON document, or objects that need a `field`.
void checkFirstJsonLine(std::string_view line, std::string_view field, const Input& input);

/// Adds the text in the line's object, or else returns what kind of line it was, for the count of skipped
/// ones.
std::optional<std::string> addJsonLine(std::string_view line, std::string_view field, Prose& out);

}  // namespace kenning
