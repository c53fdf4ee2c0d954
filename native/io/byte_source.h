#pragma once

#include <array>
#include <memory>

#include "io/files.h"

struct archive;
struct gzFile_s;

namespace kenning {

/// The bytes of a file, a pipe or standard input ("-"), decompressed from gzip, bzip2, xz or zstd.
class ByteSource {
 public:
  explicit ByteSource(const Path& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// Appends some bytes. False at the end. Damage throws a `std::runtime_error` that does not name the file.
  bool appendTo(std::string& buffer);

  /// Bytes taken from the file, before decompression.
  [[nodiscard]] uint64_t storedBytesRead() const;

 private:
  static constexpr size_t kChunk = size_t{1} << 18U;

  [[noreturn]] void fail(const char* reason) const;

  // zlib checks gzip's checksum, which libarchive does not, and passes all else on to libarchive.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string chunk_;
  int64_t passedOn_ = 0;
  bool started_ = false;
};

}  // namespace kenning
