#pragma once

#include <memory>
#include <string>

namespace kenning {

/// Turns a file's bytes into UTF-8. A file is UTF-8 if its first character outside ASCII is, and otherwise
/// uchardet names its encoding.
class Decoder {
 public:
  /// Converts `buffer` from `start` on, in place. Bytes of an unfinished character are kept for the next
  /// call, unless it `isLast`. Throws a `std::runtime_error` if they are in no known encoding.
  void decode(std::string& buffer, size_t start, bool isLast);

 private:
  void chooseEncoding(std::string_view bytes);

  bool isChosen_ = false;
  std::shared_ptr<void> converter_;  // None for UTF-8.
  std::string encoding_;
  std::string pending_;
};

bool isUtf8(std::string_view text);

}  // namespace kenning
