#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "format/container.h"

namespace kenning {

using Path = std::filesystem::path;

/// Throws an error that names the file and gives the system's reason.
[[noreturn]] void failOnFile(std::string_view action, const Path& path);

std::string readFile(const Path& path);

/// A hash of the file's bytes, to notice that it changed.
uint64_t hashFile(const Path& path);

/// Writes beside the target, and replaces the target only on `commit`. Any failure leaves the old file whole.
class AtomicFile {
 public:
  explicit AtomicFile(Path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  Path path_;
  Path partial_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

void writeFile(const Path& path, std::string_view bytes);

/// A container together with the bytes that it points into.
class OwnedContainer {
 public:
  explicit OwnedContainer(std::string bytes)
      : bytes_(std::make_shared<const std::string>(std::move(bytes))), container_(*bytes_) {}

  /// Errors name the file.
  static OwnedContainer load(const Path& path);

  const Container& operator*() const { return container_; }
  const Container* operator->() const { return &container_; }
  [[nodiscard]] const std::string& bytes() const { return *bytes_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  Container container_;
};

}  // namespace kenning
