// What a `TextIndex` holds. Removing an item only marks it, until the marked ones outweigh the rest.
#pragma once

#include "records/record.h"
#include "records/synonyms.h"
#include "records/text_store.h"
#include "search/text_set.h"

namespace kenning {

struct IndexState {
  /// An item. They are in order of `index`.
  struct Entry {
    uint32_t index;
    uint32_t stored;  ///< Its place in `store`, or `kNone` once it is removed.
    uint32_t firstRow = 0;
    uint32_t rows = 0;
    uint64_t filterBits = 0;
    uint32_t leadingRow = 0;  ///< From `firstRow`: the first of its heaviest field, such as its title.

    [[nodiscard]] bool isLive() const { return stored != kNone; }
  };

  /// A passage. A plain text that has several also has a last row for the whole of it.
  struct Row {
    uint32_t entry;  ///< `kNone` once it is removed.
    Range bytes;     ///< Of the stored item.
    uint16_t field;
    bool isPartOfPlain;
    bool isWholeOfParts;
  };

  /// Checks the options, and puts the fields in order of their names.
  IndexState(const Model& model, IndexOptions options);

  [[nodiscard]] Record recordOf(const Entry& entry) const { return Record(store[entry.stored]); }
  [[nodiscard]] std::string_view textOf(const Row& row) const {
    return store[entries[row.entry].stored].substr(row.bytes.begin, row.bytes.end - row.bytes.begin);
  }

  /// The field of this value if it is searched, or else `kNone`. A plain text's is the heaviest.
  [[nodiscard]] uint32_t fieldOf(const Value& value, Record record) const;

  /// These give a live entry's position, or `kNone`.
  [[nodiscard]] uint32_t findIndex(uint32_t index) const;
  [[nodiscard]] uint32_t findId(const Value& id) const;

  /// The position of the first entry from `index` on.
  [[nodiscard]] uint32_t firstFrom(uint32_t index) const;

  /// Gives a stored entry its rows and its id. `passages` lacks them until `embedNewRows`.
  void layOut(uint32_t position);
  void embedNewRows(const Runner& runner);

  void retireRows(const Entry& entry);
  void remove(Entry& entry);

  [[nodiscard]] bool hasWaste() const { return store.size() != live; }
  [[nodiscard]] bool isMostlyWaste() const;

  /// With nothing removed, and all in order, as if the live items had just been added.
  [[nodiscard]] std::unique_ptr<IndexState> compacted() const;

  Model model;
  IndexOptions options;
  std::vector<float> factors;  ///< What each field's evidence is multiplied by: 1 for the heaviest.
  Synonyms synonyms;
  TextStore store;
  std::vector<Entry> entries;
  std::vector<Row> rows;
  TextSet passages;
  ankerl::unordered_dense::map<std::string, uint32_t, WordHash> indexOfId;
  uint32_t nextIndex = 0;
  uint32_t live = 0;
  size_t waste = 0;             ///< About how many bytes removed items take.
  bool hasLongRecords = false;  ///< Of more than one row.
};

std::vector<Hit> searchIndex(const IndexState& state, TextOrVector query, const SearchOptions& options);

std::string saveIndex(const IndexState& state);
std::unique_ptr<IndexState> loadIndex(const Model& model, const std::string& bytes);

}  // namespace kenning
