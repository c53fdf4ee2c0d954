#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_source.h"
#include "io/decoder.h"

namespace kenning {

/// A file, pipe or standard input ("-"), decompressed if need be, without its byte-order mark. Every command
/// reads through this.
class Input {
 public:
  static constexpr size_t kMaxLineBytes = size_t{64} << 20U;

  explicit Input(const Path& path);

  /// The next bytes, at least `size` of them unless the input ends. They last until the next call.
  std::string_view peek(size_t size);
  void skip(size_t size) { position_ += size; }

  /// The next line without its LF, CRLF or CR. It lasts until the next call. Refuses an overlong line.
  std::optional<std::string_view> line();

  /// As `line`, but gives a long line in pieces that end at spaces.
  std::optional<std::string_view> linePiece();

  /// As `skip`, and counts the lines that start in those bytes.
  void skipLines(size_t size);

  /// All that is left, which may be as long as a line.
  std::string rest();

  /// Has the input read as UTF-8 from here on, whatever its encoding. If it is no text, gives what it is
  /// instead, in the plural.
  std::optional<std::string> startText();
  void requireText();
  void requireUtf8(std::string_view text) const;

  /// Refuses what a model would, but with the file and line.
  void requireQuery(std::string_view text) const;

  /// Throws an error that names the file and the line last read.
  [[noreturn]] void fail(std::string_view problem) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] uint64_t lineNumber() const { return lineNumber_; }

  /// Bytes taken from the file, before decompression.
  [[nodiscard]] uint64_t storedBytesRead() const { return source_.storedBytesRead(); }

 private:
  std::optional<std::string_view> readLine(bool inPieces);
  void skipByteOrderMark();

  std::string name_;
  ByteSource source_;
  std::optional<Decoder> decoder_;
  std::string buffer_;
  size_t position_ = 0;
  uint64_t lineNumber_ = 0;
  bool atLineStart_ = true;
  bool ended_ = false;
};

/// The name's extension in lower case, looking past that of its compression: ".csv" for "A.CSV.gz".
std::string contentExtension(const Path& path);

/// Cuts text at spaces into pieces of at most 64 KiB, so that analysing one enormous record needs no more
/// memory than a piece does.
std::vector<std::string_view> piecesOf(std::string_view text);

}  // namespace kenning
