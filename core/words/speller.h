#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "text/lexicon.h"
#include "words/vocabulary.h"

namespace kenning {

/// Reads what the vocabulary lacks: a typo, or words that were run together.
class Speller {
 public:
  static constexpr std::string_view kSection = "RARE";

  struct Correction {
    std::string text;
    uint32_t word = kNone;
    float odds = 0;  ///< Of the slip, against 1 for the commonest kinds.
  };

  struct Part {
    std::string_view form;
    uint32_t word;
  };
  using Parts = std::vector<Part>;

  /// `rareWords`, which the section holds, are real words that have no vector and look like typos of words
  /// that do.
  Speller(const Vocabulary& vocabulary, const Lexicon& lexicon, StringTable rareWords)
      : vocabulary_(&vocabulary), lexicon_(&lexicon), rareWords_(std::move(rareWords)) {}

  /// The one likely word that `form` is a slip away from. Empty for a real word, for common words run
  /// together, and for the beginning of another word.
  [[nodiscard]] std::optional<Correction> correct(std::string_view form) const;

  /// The two to four words that make up `form`, or none.
  [[nodiscard]] Parts wordsIn(std::string_view form) const;

 private:
  [[nodiscard]] std::optional<Correction> likeliest(std::string_view form) const;
  [[nodiscard]] bool isHalfTyped(std::string_view form, uint32_t otherThan) const;
  bool findParts(std::string_view rest, uint32_t rarest, Parts& parts) const;

  const Vocabulary* vocabulary_;
  const Lexicon* lexicon_;
  StringTable rareWords_;
  mutable std::once_flag prepared_;  // At the first typo, so that loading does not wait for these.
  mutable std::vector<uint64_t> filter_;
  mutable std::vector<std::vector<uint32_t>> byBeginning_;
};

}  // namespace kenning
