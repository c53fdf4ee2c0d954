#include "io/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include "format/hash.h"
#include "kenning/error.h"

namespace kenning {
namespace {

template <class Visit>
void forEachChunk(const Path& path, const Visit& visit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) failOnFile("open", path);
  std::string chunk(size_t{1} << 18U, '\0');
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    visit(std::string_view(chunk).substr(0, size));
  }
  if (std::ferror(file.get()) != 0) failOnFile("read", path);
}

/// Lets nobody read the new file who could not read the old. Some file systems have no such rights to set.
void copyRights(const struct stat& old, int file) {
  const bool sameGroup =
      fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, geteuid(), old.st_gid) == 0;
  fchmod(file, old.st_mode & (sameGroup ? 0777U : 0700U));
}

void removePartialsOf(const Path& path) {
  const std::string start = path.filename().string() + '.';
  constexpr std::string_view kEnd = ".partial";
  constexpr size_t kDigits = 8;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::absolute(path).parent_path(), unreadable)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(start) &&
        name.find_first_not_of("0123456789abcdef", start.size()) == start.size() + kDigits &&
        name.substr(start.size() + kDigits) == kEnd)
      removeUnlessLocked(entry.path(), entry.path());
  }
}

}  // namespace

void removeUnlessLocked(const Path& path, const Path& lock) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(lock.c_str(), "rb"), std::fclose);
  std::error_code forbidden;
  if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) std::filesystem::remove_all(path, forbidden);
}

void failOnFile(std::string_view action, const Path& path) {
  throw Error(errors::kBadInput,
              fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(errno)));
}

std::string readFile(const Path& path, uint64_t maxBytes) {
  const auto allowed = [&](uint64_t size) {
    if (size <= maxBytes) return size;
    throw Error(errors::kLimitExceeded,
                fmt::format("{} is larger than the limit of {} MB", path.string(), maxBytes / 1'000'000));
  };
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) bytes.reserve(allowed(std::filesystem::file_size(path)));
  forEachChunk(path, [&](std::string_view chunk) {
    allowed(bytes.size() + chunk.size());
    bytes += chunk;
  });
  return bytes;
}

uint64_t hashFile(const Path& path) {
  uint64_t hash = 0;
  forEachChunk(path, [&](std::string_view chunk) { hash = hashBytes(chunk, hash); });
  return hash;
}

AtomicFile::AtomicFile(Path path) : path_(std::move(path)) {
  struct stat old = {};
  const bool replaces = stat(path_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode))
    throw Error(errors::kBadInput, fmt::format("cannot write {}: it is not a regular file", path_.string()));
  if (replaces && std::filesystem::is_symlink(path_)) path_ = std::filesystem::canonical(path_);
  removePartialsOf(path_);
  partial_ = fmt::format("{}.{:08x}.partial", path_.string(), std::random_device()());
  const int file = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
  if (file < 0) failOnFile("write", path_);
  flock(file, LOCK_EX);
  if (replaces) copyRights(old, file);
  file_.reset(fdopen(file, "wb"));
  if (!file_) failOnFile("write", path_);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (file_) std::filesystem::remove(partial_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1)
    failOnFile("write", path_);
}

void AtomicFile::commit() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) failOnFile("write", path_);
  std::filesystem::rename(partial_, path_);
  file_.reset();
}

void writeFile(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void requireWritable(const Path& path) { const AtomicFile probe(path); }

void refuseToReplace(const Path& output, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(output, input, missing)) {
      throw Error(errors::kInvalidArgument,
                  fmt::format("{} is an input. Choose another output", output.string()));
    }
  }
}

OwnedContainer OwnedContainer::load(const Path& path, uint64_t maxBytes) {
  return namingFile(path, maxBytes, [](std::string bytes) { return OwnedContainer(std::move(bytes)); });
}

}  // namespace kenning
