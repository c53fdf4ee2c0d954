#include "records/index_state.h"

namespace kenning {
namespace {

using Entry = IndexState::Entry;

void compactIfWasteful(std::unique_ptr<IndexState>& state) {
  if (state->isMostlyWaste()) state = state->compacted();
}

/// Stores the item as a new last entry, whose rows are not yet embedded.
void append(IndexState& state, const Item& item, std::string& bytes) {
  Record::encode(item, bytes);
  const auto id = Record(bytes).id();
  if (id && state.findId(*id) != kNone) {
    throw Error(errors::kInvalidArgument, "two items have the id " + std::string(id->text.substr(0, 100)) +
                                              ". To replace one, use `set`");
  }
  // A plain text's index is its id, so it cannot be a number that a record has taken.
  while (!id && !state.indexOfId.empty() && state.indexOfId.contains(std::to_string(state.nextIndex)))
    ++state.nextIndex;
  if (state.nextIndex == kNone || state.live == kMaxIndexTexts) {
    throw Error(errors::kLimitExceeded, "an index takes at most " + std::to_string(kMaxIndexTexts) +
                                            " texts at once, and 4 billion in all");
  }
  state.entries.push_back({state.nextIndex++, state.store.add(bytes)});
  ++state.live;
  state.layOut(static_cast<uint32_t>(state.entries.size() - 1));
}

/// Records that have none of the fields could never be found, so the fields are likely to be misnamed.
void requireSomeField(const IndexState& state, std::span<const Item> items) {
  const auto& fields = state.options.fields;
  const Value* other = nullptr;
  for (const Item& item : items) {
    for (const Value& value : item) {
      if (item.size() == 1 || std::ranges::count(fields, value.name, &IndexOptions::Field::name) > 0) return;
      if (other == nullptr && !value.isJson && value.name != kIdName) other = &value;
    }
  }
  if (other == nullptr) return;
  throw Error(errors::kInvalidArgument, "no record has the field \"" + fields[0].name +
                                            "\". Name those to search in `fields`, such as \"" +
                                            std::string(other->name) + "\"");
}

}  // namespace

TextIndex::TextIndex(const Model& model, IndexOptions options)
    : state_(std::make_unique<IndexState>(model, std::move(options))) {}

TextIndex::TextIndex(TextIndex&& other) noexcept = default;
TextIndex& TextIndex::operator=(TextIndex&& other) noexcept = default;
TextIndex::~TextIndex() = default;

size_t TextIndex::size() const { return state_->live; }

std::vector<uint32_t> TextIndex::add(std::span<const Item> items, const Runner& runner) {
  if (state_->nextIndex == 0) requireSomeField(*state_, items);
  // Removed passages must not count towards the limit.
  if (state_->hasWaste() && state_->rows.size() + items.size() > kMaxIndexTexts) state_ = state_->compacted();
  IndexState& state = *state_;
  const uint32_t first = state.nextIndex;
  std::vector<uint32_t> indexes;
  try {
    std::string bytes;
    for (const Item& item : items) {
      append(state, item, bytes);
      indexes.push_back(state.entries.back().index);
    }
    state.embedNewRows(runner);
  } catch (...) {
    truncate(first);
    throw;
  }
  return indexes;
}

std::vector<uint32_t> TextIndex::add(Texts texts, const Runner& runner) {
  std::vector<Item> items;
  for (const std::string_view text : texts) items.push_back({{kTextName, text}});
  return add(items, runner);
}

uint32_t TextIndex::set(const Item& item) {
  std::string bytes;
  Record::encode(item, bytes);
  const auto id = Record(bytes).id();
  if (!id)
    throw Error(errors::kInvalidArgument, "`set` takes a record with an `id`. Use `add` for a plain text");
  IndexState& state = *state_;
  const uint32_t position = state.findId(*id);
  if (position == kNone) return add({&item, 1})[0];

  const Entry old = state.entries[position];
  const bool wasPlain = state.recordOf(old).isPlain();
  state.entries[position].stored = state.store.add(bytes);
  state.waste += bytes.size();
  try {
    state.layOut(position);
    state.embedNewRows({});
  } catch (...) {
    state.entries[position] = old;
    state.rows.resize(state.passages.vectors.size());
    if (wasPlain) state.indexOfId.erase(keyOf(*id));
    throw;
  }
  state.waste -= bytes.size();
  state.retireRows(old);
  compactIfWasteful(state_);
  return old.index;
}

bool TextIndex::remove(const Value& id) {
  const uint32_t position = state_->findId(id);
  if (position == kNone) return false;
  state_->remove(state_->entries[position]);
  compactIfWasteful(state_);
  return true;
}

void TextIndex::truncate(uint32_t index) {
  IndexState& state = *state_;
  for (const size_t kept = state.firstFrom(index); state.entries.size() > kept; state.entries.pop_back()) {
    if (state.entries.back().isLive()) state.remove(state.entries.back());
  }
  state.rows.resize(state.passages.vectors.size());
  state.nextIndex = std::min(state.nextIndex, index);
  compactIfWasteful(state_);
}

std::optional<Listed> TextIndex::get(const Value& id) const {
  const uint32_t position = state_->findId(id);
  if (position == kNone) return std::nullopt;
  return list(state_->entries[position].index, 1)[0];
}

std::vector<Listed> TextIndex::list(uint32_t index, size_t limit) const {
  std::vector<Listed> listed;
  for (const Entry& entry : std::span(state_->entries).subspan(state_->firstFrom(index))) {
    if (listed.size() == limit) break;
    if (entry.isLive()) listed.push_back({entry.index, state_->recordOf(entry).json()});
  }
  return listed;
}

std::vector<Hit> TextIndex::search(TextOrVector query, const SearchOptions& options) const {
  return searchIndex(*state_, query, options);
}

std::vector<std::vector<Duplicate>> TextIndex::duplicates(const DuplicateOptions& options) const {
  const IndexState& state = *state_;
  std::vector<const Entry*> entries;
  TextStore joined;
  for (const Entry& entry : state.entries) {
    if (!entry.isLive()) continue;
    const Record record = state.recordOf(entry);
    // In the fields' order, so that the order of a record's own keys does not count.
    std::vector<std::string> fields(state.factors.size());
    record.forEachValue([&](const Value& value) {
      if (const uint32_t field = state.fieldOf(value, record); field != kNone)
        fields[field].append(value.text) += '\n';
    });
    std::string text;
    for (const std::string& field : fields) text += field;
    joined.add(std::string_view(text).substr(0, text.size() - 1));
    entries.push_back(&entry);
  }
  std::vector<std::string_view> texts(joined.size());
  for (size_t i = 0; i < texts.size(); ++i) texts[i] = joined[i];
  std::vector<std::vector<Duplicate>> groups;
  for (std::vector<Match>& matches : findDuplicates(state.model, texts, options, state.options.embedding)) {
    std::vector<Duplicate>& group = groups.emplace_back();
    for (auto& [text, position, score] : matches)
      group.push_back(
          {{std::move(text), entries[position]->index, score}, state.recordOf(*entries[position]).json()});
  }
  return groups;
}

std::string TextIndex::save() const {
  return state_->hasWaste() ? saveIndex(*state_->compacted()) : saveIndex(*state_);
}

TextIndex TextIndex::load(const Model& model, const std::string& bytes) {
  TextIndex index(model);
  index.state_ = loadIndex(model, bytes);
  return index;
}

}  // namespace kenning
