// Takes what may be private out of a corpus, before any of its words is counted.
#pragma once

#include "corpus/corpus.h"
#include "io/strings.h"

namespace kenning {

class Screen {
 public:
  /// The kept words are never taken for secrets.
  explicit Screen(std::span<const std::string> keptWords);

  /// Without secrets, mail headers, and sentences that this screen has seen before.
  std::string apply(std::string_view text);
  Prose apply(Prose prose);

  /// Whether `apply` would leave it whole.
  bool admits(const ConlluSentence& sentence);

  [[nodiscard]] const StringSet& keptWords() const { return kept_; }

  /// What was taken out so far.
  SkipCounts skipped;

 private:
  /// With a mark in place of each address, long number, key, password and name that someone signs with.
  std::string withoutSecrets(std::string_view line);
  bool isRepeat(std::string_view sentence);

  StringSet kept_;
  std::vector<uint64_t> seen_;  // Of a fixed size, so a very large corpus forgets its early sentences.
};

}  // namespace kenning
