// How an item is stored: for each value its kind, its name and its text. A plain text has no name.
#pragma once

#include "kenning/text_index.h"

namespace kenning {

inline constexpr std::string_view kIdName = "id";
inline constexpr std::string_view kTextName = "text";

/// A stored item. It points into bytes that must outlive it.
class Record {
 public:
  explicit Record(std::string_view bytes) : bytes_(bytes) {}

  /// Refuses an item that has no usable id, or passes a limit.
  static void encode(const Item& item, std::string& out);

  /// Whether the bytes are one whole item.
  [[nodiscard]] bool isSound() const;

  /// Empty for a plain text.
  [[nodiscard]] std::optional<Value> id() const;
  [[nodiscard]] bool isPlain() const { return bytes_[0] == kPlain; }
  [[nodiscard]] std::string json() const;

  template <class Visit>
  void forEachValue(const Visit& visit) const {
    Value value;
    for (std::string_view rest = bytes_; take(rest, value);) visit(value);
  }

 private:
  static constexpr char kJson = 1;
  static constexpr char kInList = 2;
  static constexpr char kPlain = 4;

  static bool take(std::string_view& rest, Value& value);

  std::string_view bytes_;
};

/// Values are the same if their keys are: the string "1" is not the number 1.
std::string keyOf(const Value& value);

/// Two bits that follow from a value and its name. A record whose bits lack them lacks the value.
uint64_t filterBitsOf(const Value& value);

}  // namespace kenning
