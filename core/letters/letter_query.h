// A query's words, each with the index's words that are like it. docs/search.md gives the score's formula.
#pragma once

#include "letters/letter_index.h"

namespace kenning {

class LetterQuery {
 public:
  /// A set of slots is one number's bits. A longer query is matched by its first words.
  static constexpr size_t kMostSlots = 64;

  /// One of the query's words. The plain ones come first, in order.
  struct Slot {
    uint32_t typed;      ///< Its position among the typed words.
    uint32_t lemma;      ///< The model's word for it.
    float weight = 0;    ///< All add up to 1.
    float holders = 0;   ///< About how many rows hold it or its like.
    bool found = false;  ///< Some row holds it as it is typed, or inflected.
  };

  /// A word of the index that fills a slot, this well.
  struct Like {
    uint32_t word;
    uint32_t slot;
    float likeness;
    uint32_t nextOfWord;
  };

  enum class Typing : bool { Finished, Unfinished };

  /// The index must outlive the query, and not change while it is used.
  explicit LetterQuery(const LetterIndex& index)
      : index_(index), lastLikeOf_(index.dictionary().size(), kNone) {}

  /// Replaces the query. Its cost does not depend on the number of rows.
  void read(std::string_view text, Typing typing);

  [[nodiscard]] std::span<const TypedWord> words() const { return typed_.words; }
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }

  /// Those of one slot are together.
  [[nodiscard]] std::span<const Like> likes() const { return likes_; }

  /// The share of the weight that is on identifiers and on words that the index has and the model lacks.
  [[nodiscard]] float literalShare() const { return literalShare_; }

  /// From 0 to 1. `coverOfRecord` is the share of the query that the row's whole record holds.
  [[nodiscard]] float score(uint32_t row, float coverOfRecord = 0) const;

  /// Whether the query is a quotation, or too long to occur by chance, and the row has all of it in order.
  [[nodiscard]] bool isQuotedIn(uint32_t row) const;

  /// What `score` is likely to be, from the share of the query that the row holds.
  [[nodiscard]] float estimate(uint32_t row, float cover, float coverOfRecord = 0) const;

  /// The word of the row that fills each slot best, or `kNone`.
  [[nodiscard]] std::vector<uint32_t> fillersIn(uint32_t row) const;

  /// The parts of a row's text that match, in order, and with none overlapping.
  [[nodiscard]] std::vector<Range> rangesIn(std::string_view text) const;

 private:
  template <class Visit>
  void forEachLike(uint32_t word, const Visit& visit) const {
    for (uint32_t at = word == kNone ? kNone : lastLikeOf_[word]; at != kNone; at = likes_[at].nextOfWord)
      visit(likes_[at]);
  }

  void findLikes(Slot& slot, std::string_view form, bool isLast, Typing typing);
  void addJoinedLikes(uint32_t slot, Typing typing);
  void addLike(uint32_t word, uint32_t slot, float likeness);
  void weighSlots();

  const LetterIndex& index_;
  TypedWords typed_;
  std::vector<Slot> slots_;
  uint32_t plainSlots_ = 0;
  std::vector<Like> likes_;
  std::vector<uint32_t> lastLikeOf_;  // For each word of the dictionary.
  std::vector<Scored> found_;
  float literalShare_ = 0;
  bool isQuotation_ = false;
};

/// The share of a query that each row, or each record, holds.
class Coverage {
 public:
  explicit Coverage(size_t size) : entries_(size) {}

  /// Of all that is added for one slot, the most counts. A slot's calls must not be mixed with another's.
  void add(uint32_t id, uint32_t slot, uint8_t gain) {
    Entry& entry = entries_[id];
    if (entry.total == 0) touched_.push_back(id);
    const uint8_t before = entry.slot == slot ? entry.gain : 0;
    if (gain > before)
      entry = {static_cast<uint16_t>(entry.total + gain - before), gain, static_cast<uint8_t>(slot)};
  }

  /// A share as `add` takes it, which is never 0.
  static uint8_t gainOf(float share) { return static_cast<uint8_t>(1 + share * (kWhole - 1)); }

  [[nodiscard]] float of(uint32_t id) const {
    return std::min(1.0F, static_cast<float>(entries_[id].total) / kWhole);
  }
  [[nodiscard]] std::span<const uint32_t> touched() const { return touched_; }

  void clear() {
    for (const uint32_t id : touched_) entries_[id] = {};
    touched_.clear();
  }

 private:
  static constexpr float kWhole = UINT8_MAX;

  struct Entry {
    uint16_t total;
    uint8_t gain;
    uint8_t slot;
  };

  std::vector<Entry> entries_;
  std::vector<uint32_t> touched_;
};

}  // namespace kenning
