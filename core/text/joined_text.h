#pragma once

#include <array>
#include <string_view>

namespace kenning {

/// Pieces of text side by side, to be looked up in a table. It is on the stack, since allocating a string
/// would cost more than the look-up.
class JoinedText {
 public:
  template <class... Pieces>
  explicit JoinedText(const Pieces&... pieces) {
    (append(pieces), ...);
  }

  // NOLINTNEXTLINE(google-explicit-constructor)
  operator std::string_view() const { return {bytes_.data(), size_}; }

 private:
  /// The text is cut here, which is past the end of any two words.
  static constexpr size_t kLongest = 256;

  void append(char byte) {
    if (size_ < kLongest) bytes_[size_++] = byte;
  }
  void append(std::string_view piece) {
    for (const char byte : piece) append(byte);
  }

  std::array<char, kLongest> bytes_;
  size_t size_ = 0;
};

}  // namespace kenning
