// A user's own texts and records, searchable by meaning and by letters. docs/search.md describes it.
#pragma once

#include "kenning/jobs.h"

namespace kenning {

/// One value of a record. The values of a list follow one another.
struct Value {
  std::string_view name;
  std::string_view text;
  bool isJson = false;  ///< Anything but a string is given as its JSON, which is kept as it is.
  bool inList = false;
};

/// A record, which has a value named "id": a string or a number. A plain text is one value named "text", and
/// its id is its index.
using Item = std::vector<Value>;

struct IndexOptions {
  struct Field {
    std::string name;
    float weight = 1;
  };

  Options embedding;          ///< A dense method, which serves every text and query.
  std::vector<Field> fields;  ///< Those to search. With none, "text".
  std::vector<std::vector<std::string>> synonyms;
};

enum class Evidence : uint8_t { Both, Meaning, Letters };

struct SearchOptions {
  size_t limit = 10;
  float minScore = -1;
  Evidence by = Evidence::Both;

  /// For each name among these, a record must have one of the values.
  std::vector<Value> filter;
};

struct Listed {
  uint32_t index;      ///< How many items were added before this one. It never changes.
  std::string record;  ///< As JSON: an object, or a string for a plain text.
};

struct Hit : Match {
  std::string record;
  std::string field;          ///< That `text`, the best passage, is from.
  std::vector<Range> ranges;  ///< Of `text`, that match the query's letters.
};

struct Duplicate : Match {
  std::string record;
};

/// Reading from many threads is safe; changing it is not.
class TextIndex {
 public:
  explicit TextIndex(const Model& model, IndexOptions options = {});

  /// Opens what `save` wrote. If a model with another fingerprint made it, its texts are embedded afresh.
  static TextIndex load(const Model& model, const std::string& bytes);

  TextIndex(TextIndex&& other) noexcept;
  TextIndex& operator=(TextIndex&& other) noexcept;
  ~TextIndex();

  /// Adds all of the items or none, and returns their indexes. An id that is in use is refused.
  std::vector<uint32_t> add(std::span<const Item> items, const Runner& runner = {});
  std::vector<uint32_t> add(Texts texts, const Runner& runner = {});

  /// Adds the record, or puts it in place of the one with its id. Returns its index.
  uint32_t set(const Item& item);

  /// False if there is no such item. The id's name is ignored.
  bool remove(const Value& id);
  [[nodiscard]] std::optional<Listed> get(const Value& id) const;

  /// Forgets the items from `index` on, so that their indexes are used again.
  void truncate(uint32_t index);

  [[nodiscard]] size_t size() const;

  /// The first `limit` items from `index` on.
  [[nodiscard]] std::vector<Listed> list(uint32_t index, size_t limit) const;

  /// Best first, with each record once. A vector is searched for by meaning.
  [[nodiscard]] std::vector<Hit> search(TextOrVector query, const SearchOptions& options = {}) const;

  /// As `findDuplicates`. A record's text is its fields, a line each.
  [[nodiscard]] std::vector<std::vector<Duplicate>> duplicates(const DuplicateOptions& options = {}) const;

  /// The same items and options give the same bytes, which hold nothing of removed items.
  [[nodiscard]] std::string save() const;

 private:
  std::unique_ptr<struct IndexState> state_;
};

}  // namespace kenning
