#include "io/decoder.h"

#include <iconv.h>
#include <uchardet/uchardet.h>
#include <utf8proc.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

namespace kenning {
namespace {

constexpr size_t kLongestCharacter = 4;

/// Of the character that `text` starts with, or below 0 if that is not UTF-8.
ssize_t lengthOfCharacter(std::string_view text) {
  utf8proc_int32_t character = 0;
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &character);
}

bool isAscii(char byte) { return static_cast<uint8_t>(byte) < 0x80; }

/// A detector needs another script's many bytes. From a few accents in English it guesses wrongly.
std::string encodingOf(std::string_view bytes) {
  constexpr ptrdiff_t kMostBytesForEachOfOtherScript = 4;
  const bool isUtf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (!isUtf16 &&
      kMostBytesForEachOfOtherScript * std::ranges::count_if(bytes, std::not_fn(isAscii)) < std::ssize(bytes))
    return "WINDOWS-1252";
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

void Decoder::chooseEncoding(std::string_view bytes) {
  encoding_ = encodingOf(bytes);
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (encoding_.empty() || std::bit_cast<intptr_t>(converter) == -1)
    throw std::runtime_error("this is not UTF-8, and its encoding cannot be told. Save the file as UTF-8");
  converter_.reset(converter, iconv_close);
}

void Decoder::decode(std::string& buffer, size_t start, bool isLast) {
  buffer.insert(start, std::exchange(pending_, {}));
  const std::string_view bytes = std::string_view(buffer).substr(start);
  if (!isChosen_) {
    const std::string_view rest(std::ranges::find_if_not(bytes, isAscii), bytes.end());
    if (rest.empty()) return;
    if (rest.size() < kLongestCharacter && !isLast) {
      pending_ = rest;
      buffer.resize(buffer.size() - pending_.size());
      return;
    }
    isChosen_ = true;
    if (lengthOfCharacter(rest) < 0) chooseEncoding(bytes);
  }
  if (!converter_) return;
  std::string text(kLongestCharacter * bytes.size(), '\0');
  char* from = buffer.data() + start;
  char* to = text.data();
  size_t left = bytes.size();
  size_t room = text.size();
  iconv(converter_.get(), &from, &left, &to, &room);
  if (left >= (isLast ? 1 : kLongestCharacter))
    throw std::runtime_error("the file starts as " + encoding_ + ", but is not all so. Save it as UTF-8");
  pending_.assign(from, left);
  buffer.replace(start, std::string::npos, text.data(), text.size() - room);
}

bool isUtf8(std::string_view text) {
  for (ssize_t length = 0; !text.empty(); text.remove_prefix(static_cast<size_t>(length))) {
    length = isAscii(text[0]) ? 1 : lengthOfCharacter(text);
    if (length < 0) return false;
  }
  return true;
}

}  // namespace kenning
