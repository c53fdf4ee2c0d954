#pragma once

#include <span>
#include <string_view>

#include "corpus/prose.h"

namespace kenning {

/// Adds an article's paragraphs and link anchors. References, tables, files, headings and the closing lists
/// of sources go; so do templates, except the few that stand for words or numbers. Time is linear for any
/// input. Links into `hiddenSpaces`, which are in lower case, go as those to files do.
void addWikitext(std::string_view wikitext, Prose& out, std::span<const std::string> hiddenSpaces = {});

}  // namespace kenning
