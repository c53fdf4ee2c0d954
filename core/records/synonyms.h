#pragma once

#include "engine.h"
#include "letters/typed_words.h"

namespace kenning {

/// Groups of words and phrases that a user says mean the same.
class Synonyms {
 public:
  void add(std::span<const std::string> group, const Engine& engine);

  /// The query with one of its phrases replaced, in each way up to a few. The phrase may be inflected, and at
  /// the query's end half-typed.
  [[nodiscard]] std::vector<std::string> rewordingsOf(std::string_view query, const Engine& engine) const;

 private:
  struct Phrase {
    std::string text;
    std::vector<std::string> forms;
    uint32_t firstLemma;
    Range group;  // Of `phrases_`.
  };

  std::vector<Phrase> phrases_;
};

}  // namespace kenning
