#pragma once

#include <string_view>

#include "corpus/prose.h"

namespace kenning {

/// Adds an article's paragraphs and link anchors. References, tables, files, headings and the closing lists
/// of sources go; so do templates, except the few that stand for words or numbers. Time is linear for any
/// input.
void addWikitext(std::string_view wikitext, Prose& out);

}  // namespace kenning
