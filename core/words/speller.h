#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "text/lexicon.h"
#include "words/vocabulary.h"

namespace kenning {

/// Corrects a typo that is one slip away from exactly one likely word.
class Speller {
 public:
  static constexpr std::string_view kSection = "RARE";

  /// `rareWords`, which the section holds, are real words that have no vector and look like typos of words
  /// that do.
  Speller(const Vocabulary& vocabulary, const Lexicon& lexicon, StringTable rareWords)
      : vocabulary_(&vocabulary), lexicon_(&lexicon), rareWords_(std::move(rareWords)) {}

  [[nodiscard]] std::optional<std::string> correct(std::string_view form) const;

 private:
  const Vocabulary* vocabulary_;
  const Lexicon* lexicon_;
  StringTable rareWords_;
  mutable std::once_flag filterMade_;  // At the first typo, so that loading does not wait for it.
  mutable std::vector<uint64_t> filter_;
};

}  // namespace kenning
