// Cuts a draft to a byte budget, and writes it as a model.
#pragma once

#include "stages/draft.h"
#include "train/quantize.h"

namespace kenning {

struct PackSettings {
  uint64_t size = 0;              ///< The most bytes, not counting sparse spaces.
  std::vector<std::string> keep;  ///< Texts whose words must stay.
  size_t leadingWords = 0;        ///< So many of the first words must stay, in place.
};

/// How many bits each stored vector gets.
struct Layout {
  TierSizes words{}, phrases{}, keys{};
};

/// Chooses the dimensions, the words, keys and phrases, and their bits. `analyzerFile` supplies the analyzer.
Layout cutToSize(Draft& draft, const Container& analyzerFile, const PackSettings& settings);

std::string writeModel(const Draft& draft, const Layout& layout, const Container& analyzerFile,
                       std::span<const Container::Section> extraSections = {});

bool isCountSpace(const Container::Section& section);

/// Refuses a size that leaves no room beside the analyzer.
void requireRoom(uint64_t size, const Container& analyzerFile, bool withParser);

}  // namespace kenning
