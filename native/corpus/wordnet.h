// Princeton WordNet's database files, as wndb(5) describes them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"
#include "io/strings.h"
#include "text/grammar.h"

namespace kenning {

class WordNet {
 public:
  enum Part : uint8_t { kNoun, kVerb, kAdjective, kAdverb, kParts };

  struct Pointer {
    std::string symbol;  ///< "@" for a hypernym, "!" for an antonym, "&" for similar, "+" for derived, ...
    uint32_t synset;
    uint8_t fromWord;  ///< Counted from 1, or 0 for the whole synset.
    uint8_t toWord;
  };

  struct Synset {
    Part part;
    std::vector<std::string> words;  ///< In lower case, with spaces.
    std::vector<Pointer> pointers;
    std::string definition;
    bool isName = false;  ///< A particular person, place or thing.
  };

  struct Sense {
    uint32_t synset;
    uint32_t uses;  ///< In WordNet's sense-tagged text.
  };

  explicit WordNet(const Path& folder);

  static std::optional<Part> partOf(Tag tag);

  /// Changes when the files do.
  static uint64_t fingerprint(const Path& folder);

  /// Commonest first.
  [[nodiscard]] std::span<const Sense> senses(std::string_view word, Part part) const;
  [[nodiscard]] bool knows(std::string_view word) const;
  [[nodiscard]] const std::vector<Synset>& synsets() const { return synsets_; }

  /// Irregular forms, each with its lemma.
  [[nodiscard]] const StringMap<std::string>& irregular(Part part) const { return irregular_[part]; }

 private:
  void readSenseCounts(const Path& path);

  std::vector<Synset> synsets_;
  std::array<StringMap<std::vector<Sense>>, kParts> senses_;
  std::array<StringMap<std::string>, kParts> irregular_;
};

}  // namespace kenning
