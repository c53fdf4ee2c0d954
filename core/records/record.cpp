#include "records/record.h"

#include "format/string_table.h"
#include "words/terms.h"

namespace kenning {
namespace {

// A length is stored seven bits to a byte, the lowest first.
constexpr uint8_t kMoreFollows = 0x80;
constexpr unsigned kBitsInByte = 7;
constexpr unsigned kMostLengthBits = 28;

void appendSized(std::string_view text, std::string& out) {
  size_t length = text.size();
  for (; length >= kMoreFollows; length >>= kBitsInByte) out += static_cast<char>(length | kMoreFollows);
  out.append(1, static_cast<char>(length)).append(text);
}

bool takeSized(std::string_view& rest, std::string_view& text) {
  size_t length = 0;
  for (unsigned shift = 0, byte = kMoreFollows; byte >= kMoreFollows; shift += kBitsInByte) {
    if (rest.empty() || shift == kMostLengthBits) return false;
    byte = static_cast<uint8_t>(rest[0]);
    length |= size_t{byte % kMoreFollows} << shift;
    rest.remove_prefix(1);
  }
  text = rest.substr(0, length);
  rest.remove_prefix(text.size());
  return text.size() == length;
}

void appendJsonString(std::string_view text, std::string& out) {
  out += '"';
  for (const char byte : text) {
    if (static_cast<uint8_t>(byte) < ' ') {
      out.append("\\u00").append({"01"[byte / 16], "0123456789abcdef"[byte % 16]});
      continue;
    }
    if (byte == '"' || byte == '\\') out += '\\';
    out += byte;
  }
  out += '"';
}

bool isId(const Value& value) {
  const bool isNumber = !value.text.empty() && (isDigit(value.text[0]) || value.text[0] == '-');
  return value.name == kIdName && !value.inList && (!value.isJson || isNumber);
}

}  // namespace

void Record::encode(const Item& item, std::string& out) {
  out.clear();
  for (const Value& value : item) requireWithinLimit(value.text);
  if (item.size() == 1 && item[0].name == kTextName && !item[0].isJson && !item[0].inList) {
    out.append(1, kPlain).append(item[0].text);
    return;
  }
  if (std::ranges::none_of(item, isId))
    throw Error(errors::kInvalidArgument, "a record must have an `id`, which is a string or a number");
  for (const Value& value : item) {
    out += static_cast<char>((value.isJson ? kJson : 0) | (value.inList ? kInList : 0));
    appendSized(value.name, out);
    appendSized(value.text, out);
    if (out.size() > kMaxRecordBytes) {
      throw Error(errors::kLimitExceeded, "a record is longer than the limit of " +
                                              std::to_string(kMaxRecordBytes) + " bytes. Split it");
    }
  }
}

bool Record::take(std::string_view& rest, Value& value) {
  if (rest.empty()) return false;
  const char kind = rest[0];
  rest.remove_prefix(1);
  if (kind == kPlain) {
    value = {kTextName, std::exchange(rest, {})};
    return true;
  }
  value.isJson = (kind & kJson) != 0;
  value.inList = (kind & kInList) != 0;
  return takeSized(rest, value.name) && takeSized(rest, value.text);
}

bool Record::isSound() const {
  Value value;
  for (std::string_view rest = bytes_; !rest.empty();) {
    if (!take(rest, value) || value.text.size() > kMaxTextBytes) return false;
  }
  return !bytes_.empty() && bytes_.size() <= kMaxRecordBytes && (isPlain() || id());
}

std::optional<Value> Record::id() const {
  Value value;
  for (std::string_view rest = bytes_; take(rest, value);) {
    if (isId(value)) return value;
  }
  return std::nullopt;
}

std::string Record::json() const {
  std::string out;
  if (isPlain()) {
    appendJsonString(bytes_.substr(1), out);
    return out;
  }
  Value last;
  forEachValue([&](const Value& value) {
    const bool continuesList = last.inList && value.inList && last.name == value.name;
    out += continuesList ? "," : (out.empty() ? "{" : (last.inList ? "]," : ","));
    if (!continuesList) {
      appendJsonString(value.name, out);
      out += value.inList ? ":[" : ":";
    }
    value.isJson ? void(out += value.text) : appendJsonString(value.text, out);
    last = value;
  });
  return out += last.inList ? "]}" : "}";
}

std::string keyOf(const Value& value) { return std::string(value.isJson ? "" : "\"").append(value.text); }

uint64_t filterBitsOf(const Value& value) {
  // Longer values are told apart when they are compared.
  constexpr size_t kBytesHashed = 64;
  const uint64_t hash = WordHash()(value.name) * 3 + WordHash()(value.text.substr(0, kBytesHashed));
  return uint64_t{1} << hash % 64 | uint64_t{1} << hash / 64 % 64;
}

}  // namespace kenning
