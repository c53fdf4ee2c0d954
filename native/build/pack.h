// Cuts a draft to a byte budget, and writes it as a model.
#pragma once

#include "build/draft.h"

namespace kenning {

struct PackSettings {
  uint64_t size = 0;              ///< The most bytes, not counting `extraSections`.
  std::vector<std::string> keep;  ///< Texts whose words must stay.
  size_t leadingWords = 0;        ///< So many of the first words must stay, in place.
  std::vector<Container::Section> extraSections;
};

/// Chooses the dimensions, the words and phrases, and the bits for each word. `analyzerFile` supplies the
/// analyzer.
std::string pack(Draft draft, const Container& analyzerFile, const PackSettings& settings);

/// A model's size without its sparse spaces.
uint64_t denseBytes(const Container& model);

/// Refuses a size that leaves no room beside the analyzer.
void requireRoom(uint64_t size, const Container& analyzerFile);

}  // namespace kenning
