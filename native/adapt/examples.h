// What `--examples` may hold.
#pragma once

#include "io/files.h"

namespace kenning {

struct Examples {
  enum class Kind : uint8_t { Pairs, RatedPairs, Labelled };

  Kind kind = Kind::Pairs;
  std::vector<std::string> texts;  ///< Those of a pair follow one another.
  std::vector<float> ratings;      ///< For each pair, from 0 for the lowest to 1 for the highest.
  std::vector<uint32_t> labels;    ///< For each text, numbered from 0.

  [[nodiscard]] size_t textsInEach() const { return kind == Kind::Labelled ? 1 : 2; }
  [[nodiscard]] size_t size() const { return texts.size() / textsInEach(); }
  [[nodiscard]] Examples select(std::span<const uint32_t> positions) const;
};

/// A table of texts (in the column `field`, or "text") with a "label"; a table of pairs, perhaps with a
/// rating; or in a .txt file a group of synonyms on each line, between commas, tabs or bars.
Examples readExamples(const Path& path, const std::string& field);

/// A group on each line.
std::vector<std::vector<std::string>> readSynonyms(const Path& path);

}  // namespace kenning
