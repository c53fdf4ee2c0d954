#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "format/container.h"
#include "kenning/kenning.h"

namespace kenning {

using Path = std::filesystem::path;

/// Throws an error that names the file and gives the system's reason.
[[noreturn]] void failOnFile(std::string_view action, const Path& path);

/// Refuses a file of more than `maxBytes` without reading past them.
std::string readFile(const Path& path, uint64_t maxBytes = UINT64_MAX);

/// Returns `open` of the file's bytes. Its errors gain the file's name.
template <class Open>
auto namingFile(const Path& path, uint64_t maxBytes, const Open& open) {
  std::string bytes = readFile(path, maxBytes);
  try {
    return open(std::move(bytes));
  } catch (const Error& error) {
    throw Error({error.code()}, path.string() + ": " + error.what());
  }
}

/// A hash of the file's bytes, to notice that it changed.
uint64_t hashFile(const Path& path);

/// Deletes what a process that died has left. A living one holds the lock on `lock`.
void removeUnlessLocked(const Path& path, const Path& lock);

/// Writes beside the target, and replaces the target only on `commit`. Any failure leaves the old file whole.
/// The target keeps its permissions, and a link is followed. What a killed run left there is cleared.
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
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

void writeFile(const Path& path, std::string_view bytes);

/// Fails now, and not after an hour's work, if `path` cannot be written.
void requireWritable(const Path& path);

/// Refuses an output that is one of the inputs.
void refuseToReplace(const Path& output, const std::vector<Path>& inputs);

/// A container together with the bytes that it points into.
class OwnedContainer {
 public:
  explicit OwnedContainer(std::string bytes)
      : bytes_(std::make_shared<const std::string>(std::move(bytes))), container_(*bytes_) {}

  /// Errors name the file.
  static OwnedContainer load(const Path& path, uint64_t maxBytes = kMaxModelBytes);

  const Container& operator*() const { return container_; }
  const Container* operator->() const { return &container_; }
  [[nodiscard]] const std::string& bytes() const { return *bytes_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  Container container_;
};

}  // namespace kenning
