#include "io/byte_source.h"

#include <archive.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

namespace kenning {

ByteSource::ByteSource(const Path& path)
    : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose),
      archive_(archive_read_new(), archive_read_free),
      chunk_(kChunk, '\0') {
  if (!file_) failOnFile("open", path);
  for (const auto support :
       {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_format_raw, archive_read_support_format_empty}) {
    support(archive_.get());
  }
}

void ByteSource::fail(const char* reason) const {
  throw std::runtime_error(fmt::format("the file is cut off or damaged after {} bytes ({})",
                                       storedBytesRead(), reason != nullptr ? reason : "no more data"));
}

bool ByteSource::appendTo(std::string& buffer) {
  archive* const reader = archive_.get();
  if (!std::exchange(started_, true)) {
    const auto pass = [](archive* own, void* data, const void** bytes) -> la_ssize_t {
      auto& self = *static_cast<ByteSource*>(data);
      const int count = gzread(self.file_.get(), self.chunk_.data(), kChunk);
      int status = Z_OK;
      const std::string_view reason = gzerror(self.file_.get(), &status);
      // The reason follows the file's name.
      if (status != Z_OK)
        archive_set_error(own, EIO, "%s", std::string(reason.substr(reason.rfind(": ") + 2)).c_str());
      *bytes = self.chunk_.data();
      self.passedOn_ += count;
      return status == Z_OK ? count : -1;
    };
    archive_entry* entry = nullptr;
    const int opened = archive_read_open(reader, this, nullptr, pass, nullptr);
    const int status = opened == ARCHIVE_OK ? archive_read_next_header(reader, &entry) : opened;
    if (status == ARCHIVE_EOF) return false;
    if (status != ARCHIVE_OK) fail(archive_error_string(reader));
  }
  const size_t kept = buffer.size();
  buffer.resize(kept + kChunk);
  const auto count = archive_read_data(reader, &buffer[kept], kChunk);
  if (count < 0) fail(archive_error_string(reader));
  buffer.resize(kept + static_cast<size_t>(count));
  if (count == 0 && archive_filter_bytes(reader, -1) < passedOn_) fail("what follows is not a whole stream");
  return count > 0;
}

uint64_t ByteSource::storedBytesRead() const {
  return static_cast<uint64_t>(std::max<z_off_t>(0, gzoffset(file_.get())));
}

}  // namespace kenning
