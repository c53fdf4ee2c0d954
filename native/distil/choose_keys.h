// Which rows an encoder has beside its words'. encoder/rows.h describes the kinds.
#pragma once

#include "distil/draft_reader.h"
#include "stages/recipe.h"

namespace kenning {

/// Most useful first. Every symbol that is a whole text of `examples` gets a row.
std::vector<std::string> chooseKeys(std::span<const std::string> texts, std::span<const std::string> examples,
                                    const DraftReader& reader, const Recipe& recipe);

}  // namespace kenning
