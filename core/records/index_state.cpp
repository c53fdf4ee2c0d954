#include "records/index_state.h"

#include "records/passages.h"

namespace kenning {
namespace {

constexpr size_t kMostFields = 1000;
constexpr size_t kMostSynonyms = 10'000;
constexpr size_t kBytesOfRow = 350;
constexpr size_t kWasteAlwaysAllowed = 50'000;

void checkOptions(const IndexOptions& options) {
  size_t synonyms = 0;
  for (const auto& group : options.synonyms) {
    synonyms += group.size();
    for (const std::string& synonym : group) requireWithinLimit(synonym);
  }
  if (options.fields.size() > kMostFields || synonyms > kMostSynonyms)
    throw Error(errors::kLimitExceeded, "an index takes at most 1000 fields and 10000 synonyms");
  for (const auto& [name, weight] : options.fields) {
    if (!(weight > 0 && weight < 1e30F))
      throw Error(errors::kInvalidArgument,
                  "the weight of the field \"" + name + "\" must be a number above 0");
  }
}

}  // namespace

IndexState::IndexState(const Model& ownModel, IndexOptions ownOptions)
    : model(ownModel),
      options(std::move(ownOptions)),
      passages(model.engine(), model.engine().resolveDense(options.embedding)) {
  checkOptions(options);
  auto& fields = options.fields;
  if (fields.empty()) fields.push_back({std::string(kTextName)});
  for (auto field = fields.begin(); field != fields.end(); ++field)
    std::iter_swap(field, std::ranges::min_element(field, fields.end(), {}, &IndexOptions::Field::name));
  const float heaviest = std::ranges::max_element(fields, {}, &IndexOptions::Field::weight)->weight;
  // The eighth root, so that weights of 3 and 1 order good matches and never hide one.
  for (const auto& field : fields)
    factors.push_back(std::sqrt(std::sqrt(std::sqrt(field.weight / heaviest))));
  for (const auto& group : options.synonyms) synonyms.add(group, model.engine());
}

uint32_t IndexState::fieldOf(const Value& value, Record record) const {
  if (record.isPlain()) return static_cast<uint32_t>(std::ranges::max_element(factors) - factors.begin());
  const auto found =
      std::ranges::lower_bound(options.fields, value.name, std::less(), &IndexOptions::Field::name);
  if (found == options.fields.end() || found->name != value.name) return kNone;
  if (value.isJson && (value.text == "null" || value.text == "[]")) return kNone;
  if (value.isJson && (value.text.empty() || !(isDigit(value.text[0]) || value.text[0] == '-'))) {
    throw Error(errors::kInvalidArgument,
                "the field \"" + found->name + "\" must be a string or a list of strings");
  }
  return static_cast<uint32_t>(found - options.fields.begin());
}

uint32_t IndexState::firstFrom(uint32_t index) const {
  return static_cast<uint32_t>(std::ranges::lower_bound(entries, index, {}, &Entry::index) - entries.begin());
}

uint32_t IndexState::findIndex(uint32_t index) const {
  const uint32_t position = firstFrom(index);
  const bool found =
      position < entries.size() && entries[position].index == index && entries[position].isLive();
  return found ? position : kNone;
}

uint32_t IndexState::findId(const Value& id) const {
  if (const auto found = indexOfId.find(keyOf(id)); found != indexOfId.end()) return findIndex(found->second);
  constexpr size_t kMostDigits = 10;
  if (!id.isJson || id.text.empty() || id.text.size() > kMostDigits || !std::ranges::all_of(id.text, isDigit))
    return kNone;
  uint64_t index = 0;
  for (const char digit : id.text) index = 10 * index + static_cast<uint64_t>(digit - '0');
  const uint32_t position = findIndex(static_cast<uint32_t>(std::min<uint64_t>(index, kNone)));
  return position != kNone && recordOf(entries[position]).isPlain() ? position : kNone;
}

void IndexState::layOut(uint32_t position) {
  Entry& entry = entries[position];
  const std::string_view bytes = store[entry.stored];
  const Record record(bytes);
  entry = {entry.index, entry.stored, static_cast<uint32_t>(rows.size())};
  record.forEachValue([&](const Value& value) {
    entry.filterBits |= filterBitsOf(value);
    const uint32_t field = fieldOf(value, record);
    if (field == kNone || value.text.empty()) return;
    const auto addRow = [&](std::string_view text, bool isPart, bool isWhole) {
      const auto begin = static_cast<uint32_t>(text.data() - bytes.data());
      rows.push_back({position,
                      {begin, begin + static_cast<uint32_t>(text.size())},
                      static_cast<uint16_t>(field),
                      isPart,
                      isWhole});
      if (factors[field] > factors[rows[entry.firstRow + entry.leadingRow].field])
        entry.leadingRow = entry.rows;
      ++entry.rows;
    };
    if (value.text.size() <= kLongestPassage) return addRow(value.text, false, false);
    for (const std::string_view passage : passagesOf(value.text)) addRow(passage, record.isPlain(), false);
    if (record.isPlain()) addRow(value.text, false, true);
  });
  hasLongRecords = hasLongRecords || entry.rows > 1;
  if (const auto id = record.id()) indexOfId[keyOf(*id)] = entry.index;
}

void IndexState::embedNewRows(const Runner& runner) {
  const std::span added = std::span(rows).subspan(passages.vectors.size());
  std::vector<std::string_view> texts;
  texts.reserve(added.size());
  for (const Row& row : added) texts.push_back(textOf(row));
  passages.add(texts, runner, [added](size_t row) { return !added[row].isWholeOfParts; });
}

void IndexState::retireRows(const Entry& entry) {
  for (uint32_t row = entry.firstRow; row < entry.firstRow + entry.rows; ++row) {
    if (row < passages.letters.rows()) passages.letters.remove(row);
    rows[row].entry = kNone;
  }
  waste += sizeof(Entry) + store[entry.stored].size() + kBytesOfRow * entry.rows;
}

void IndexState::remove(Entry& entry) {
  if (const auto id = recordOf(entry).id()) indexOfId.erase(keyOf(*id));
  retireRows(entry);
  entry.stored = kNone;
  --live;
}

bool IndexState::isMostlyWaste() const {
  const size_t all = sizeof(Entry) * entries.size() + store.bytes() + kBytesOfRow * rows.size();
  return waste > kWasteAlwaysAllowed && waste > all / 2;
}

std::unique_ptr<IndexState> IndexState::compacted() const {
  auto fresh = std::make_unique<IndexState>(model, options);
  for (const Entry& entry : entries) {
    if (!entry.isLive()) continue;
    fresh->entries.push_back({entry.index, fresh->store.add(store[entry.stored])});
    fresh->layOut(fresh->live++);
    for (uint32_t row = entry.firstRow; row < entry.firstRow + entry.rows; ++row) {
      fresh->passages.vectors.copyRow(passages.vectors, row);
      fresh->passages.letters.copyRow(passages.letters, row);
    }
  }
  fresh->nextIndex = nextIndex;
  return fresh;
}

}  // namespace kenning
