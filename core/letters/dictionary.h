#pragma once

#include <string>

#include "engine.h"

namespace kenning {

/// The distinct words of some texts, searchable by a half-typed or misspelt form. An id is a position.
class Dictionary {
 public:
  static constexpr size_t kMaxWords = size_t{1} << 24U;

  /// The engine must outlive the dictionary.
  explicit Dictionary(const Engine& engine);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(lemmas_.size()); }
  [[nodiscard]] std::string_view operator[](uint32_t word) const { return forms_.values()[word]; }
  [[nodiscard]] uint32_t find(std::string_view form) const;

  /// The word's id, which is new if the word is. `form` is not empty.
  uint32_t add(std::string_view form);

  /// The model's word that this is a form of, or `kNone`.
  [[nodiscard]] uint32_t lemma(uint32_t word) const { return lemmas_[word]; }
  [[nodiscard]] uint32_t lemmaOf(std::string_view form) const;

  // Each of these appends words other than `form` itself, with how much they are like it, below 1.

  /// Other forms of the same word, and words of its family. `lemma` is the model's word for `form`.
  /// With a `prefixWeight` above 0, also the words that begin with it.
  void findRelatives(std::string_view form, uint32_t lemma, float prefixWeight,
                     std::vector<Scored>& out) const;

  /// Words that one slip, or two in a long word, turn into `form`, or whose beginning they do if `halfTyped`.
  void findSlips(std::string_view form, bool halfTyped, std::vector<Scored>& out) const;

 private:
  /// Enough of a word to pass over most without reading them.
  struct Entry {
    uint32_t letters;  // A bit for each letter that it holds.
    uint32_t start;    // Its first four bytes.
    uint32_t lemma;
    uint32_t word : 24;
    uint32_t length : 8;
  };

  struct Hash : WordHash {
    using is_transparent = void;
  };

  [[nodiscard]] float likenessInFamily(std::string_view form, uint32_t lemma, uint32_t word) const;

  const Engine* engine_;
  ankerl::unordered_dense::set<std::string, Hash, std::equal_to<>> forms_;
  std::vector<uint32_t> lemmas_;
  std::vector<std::vector<Entry>> byBeginning_;  // By the first two letters.
};

}  // namespace kenning
