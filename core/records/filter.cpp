#include "records/filter.h"

namespace kenning {
namespace {

struct Condition {
  /// With more values than this, nearly any record's bits would fit one.
  static constexpr size_t kMostBitTests = 8;

  [[nodiscard]] bool mayHold(uint64_t recordBits) const {
    return bits.size() > kMostBitTests ||
           std::ranges::any_of(bits, [recordBits](uint64_t own) { return (own & ~recordBits) == 0; });
  }

  [[nodiscard]] bool holds(Record record) const {
    bool found = false;
    record.forEachValue([&](const Value& value) {
      found = found || (value.name == name && texts[value.isJson ? 1 : 0].contains(value.text));
    });
    return found;
  }

  std::string_view name;
  std::vector<uint64_t> bits;
  std::array<ankerl::unordered_dense::set<std::string_view, WordHash>, 2> texts;  // Strings, and JSON.
};

}  // namespace

std::vector<uint32_t> rowsPassing(const IndexState& state, std::span<const Value> filter) {
  std::vector<Condition> conditions;
  for (const Value& value : filter) {
    auto condition = std::ranges::find(conditions, value.name, &Condition::name);
    if (condition == conditions.end()) condition = conditions.insert(condition, {value.name});
    // An empty list is the one value that is no value, and so allows nothing.
    if (value.isJson && value.text == "[]") continue;
    condition->bits.push_back(filterBitsOf(value));
    condition->texts[value.isJson ? 1 : 0].insert(value.text);
  }
  std::vector<uint32_t> rows;
  for (const IndexState::Entry& entry : state.entries) {
    const auto passes = [&](const Condition& condition) {
      if (condition.name == kIdName && state.recordOf(entry).isPlain())
        return condition.texts[1].contains(std::to_string(entry.index));
      return condition.mayHold(entry.filterBits) && condition.holds(state.recordOf(entry));
    };
    if (!entry.isLive() || !std::ranges::all_of(conditions, passes)) continue;
    for (uint32_t row = 0; row < entry.rows; ++row) rows.push_back(entry.firstRow + row);
  }
  return rows;
}

}  // namespace kenning
