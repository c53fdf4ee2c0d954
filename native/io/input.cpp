#include "io/input.h"

#include <archive.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "io/strings.h"
#include "kenning/error.h"
#include "text/folding.h"

namespace kenning {
namespace {

constexpr size_t kChunk = size_t{1} << 18U;
constexpr size_t kPieceBytes = 65536;

std::string_view firstPiece(std::string_view text) {
  if (text.size() <= kPieceBytes) return text;
  size_t end = text.rfind(' ', kPieceBytes);
  if (end == std::string_view::npos || end < kPieceBytes / 2) end = kPieceBytes;
  while (end > kPieceBytes - 3 && isContinuationByte(text[end])) --end;
  return text.substr(0, end);
}

}  // namespace

Input::Input(const Path& path)
    : name_(path == "-" ? "standard input" : path.string()), archive_(archive_read_new(), archive_read_free) {
  if (path != "-" && std::filesystem::is_directory(path)) fail("this is a folder, where a file is needed");
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_raw, archive_read_support_format_empty}) {
    support(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), path == "-" ? nullptr : path.c_str(), kChunk) !=
      ARCHIVE_OK) {
    errno = archive_errno(archive_.get());
    if (errno == ENOENT || errno == EACCES) failOnFile("open", path);
    failToRead();
  }
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  ended_ = status == ARCHIVE_EOF;
  if (!ended_ && status != ARCHIVE_OK) failToRead();
  if (peek(3).starts_with("\xEF\xBB\xBF")) skip(3);
}

void Input::failToRead() const {
  const char* reason = archive_error_string(archive_.get());
  fail(fmt::format("the file is cut off or damaged after {} bytes ({})", storedBytesRead(),
                   reason != nullptr ? reason : "no more data"));
}

std::string_view Input::peek(size_t size) {
  while (buffer_.size() - position_ < size && !ended_) {
    buffer_.erase(0, std::exchange(position_, 0));
    const size_t kept = buffer_.size();
    buffer_.resize(kept + kChunk);
    const auto read = archive_read_data(archive_.get(), &buffer_[kept], kChunk);
    if (read < 0) failToRead();
    buffer_.resize(kept + static_cast<size_t>(read));
    ended_ = read == 0;
  }
  return std::string_view(buffer_).substr(position_);
}

std::optional<std::string_view> Input::readLine(bool inPieces) {
  const size_t limit = inPieces ? kPieceBytes : kMaxLineBytes;
  std::string_view rest = peek(1);
  if (rest.empty()) return std::nullopt;
  size_t end = 0;
  while (true) {
    while (end < rest.size() && rest[end] != '\n' && rest[end] != '\r') ++end;
    if (end + 1 < rest.size() || ended_ || end > limit) break;
    rest = peek(rest.size() + 1);
  }
  if (end > limit && inPieces) {
    const std::string_view piece = firstPiece(rest);
    skip(piece.size());
    return piece;
  }
  ++lineNumber_;
  if (end > limit) fail(fmt::format("the line is longer than the limit of {} MiB", limit >> 20U));
  skip(std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1)));
  return rest.substr(0, end);
}

std::optional<std::string_view> Input::line() { return readLine(false); }

std::optional<std::string_view> Input::linePiece() { return readLine(true); }

bool Input::isText() {
  constexpr size_t kSample = 4096;
  return peek(kSample).substr(0, kSample).find('\0') == std::string_view::npos;
}

void Input::requireText() {
  if (!isText()) {
    fail("this is binary data or UTF-16, not UTF-8 text. Save it as UTF-8, or unpack it if it is an archive");
  }
}

void Input::requireUtf8(std::string_view text) const {
  if (!isUtf8(text)) fail("this is not UTF-8. Save the file as UTF-8");
}

void Input::requireQuery(std::string_view text) const {
  requireUtf8(text);
  if (text.size() > kMaxTextBytes)
    fail(fmt::format("a text is longer than the limit of {} bytes", kMaxTextBytes));
}

void Input::fail(std::string_view problem) const {
  throw Error(errors::kBadInput, lineNumber_ == 0
                                     ? fmt::format("{}: {}", name_, problem)
                                     : fmt::format("{}, line {}: {}", name_, lineNumber_, problem));
}

uint64_t Input::storedBytesRead() const {
  return static_cast<uint64_t>(std::max<la_int64_t>(0, archive_filter_bytes(archive_.get(), -1)));
}

std::string contentExtension(const Path& path) {
  const std::string extension = asciiLower(path.extension().string());
  const bool compressed =
      extension == ".gz" || extension == ".bz2" || extension == ".xz" || extension == ".zst";
  return compressed ? asciiLower(path.stem().extension().string()) : extension;
}

bool isUtf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    utf8proc_int32_t character = 0;
    const auto length =
        bytes[at] < 0x80 ? 1
                         : utf8proc_iterate(bytes + at, static_cast<ssize_t>(text.size() - at), &character);
    if (length < 0) return false;
    at += static_cast<size_t>(length);
  }
  return true;
}

std::vector<std::string_view> piecesOf(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) text.remove_prefix(pieces.emplace_back(firstPiece(text)).size());
  return pieces;
}

}  // namespace kenning
