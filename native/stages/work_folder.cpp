#include "stages/work_folder.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <regex>

#include "format/hash.h"
#include "io/progress.h"
#include "kenning/error.h"

namespace kenning {
namespace {

/// Raise this when a stage's code changes what it stores.
constexpr uint64_t kStageVersion = 2;

constexpr off_t kLengthInHeader = 16;
constexpr const char* kLockName = ".kenning-lock";

}  // namespace

BlockFile::BlockFile(const Path& path) : path_(path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) failOnFile("open", path);
  file_.reset(file, std::fclose);
  const uint64_t fileSize = std::filesystem::file_size(path);
  uint64_t length = 0;
  while (pread(fileno(file), &length, sizeof length, static_cast<off_t>(offsets_.back()) + kLengthInHeader) ==
             sizeof length &&
         length > kLengthInHeader && length <= fileSize - offsets_.back()) {
    offsets_.push_back(offsets_.back() + length);
  }
}

OwnedContainer BlockFile::read(size_t block) const {
  std::string bytes(offsets_[block + 1] - offsets_[block], '\0');
  if (pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offsets_[block])) !=
      std::ssize(bytes)) {
    failOnFile("read", path_);
  }
  try {
    return OwnedContainer(std::move(bytes));
  } catch (const Error&) {
    throw Error(errors::kCorrupt,
                fmt::format("{} is damaged. Delete it and run the command again", path_.string()));
  }
}

BlockWriter::BlockWriter(Path path, bool resume) : path_(std::move(path)) {
  if (resume && std::filesystem::exists(path_)) {
    const BlockFile old(path_);
    try {
      for (; blocksKept_ < old.size(); ++blocksKept_) static_cast<void>(old.read(blocksKept_));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rest is written again
    }
    std::filesystem::resize_file(path_, old.offsets_[blocksKept_]);
  }
  file_.reset(std::fopen(path_.c_str(), resume ? "ab" : "wb"));
  if (!file_) failOnFile("write", path_);
}

void BlockWriter::add(const std::string& block) {
  if (std::fwrite(block.data(), block.size(), 1, file_.get()) != 1) failOnFile("write", path_);
}

void BlockWriter::flush() {
  if (std::fflush(file_.get()) != 0) failOnFile("write", path_);
}

Path WorkFolder::defaultFor(const Path& output) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache == nullptr && home == nullptr)
    throw Error(errors::kInvalidArgument,
                "HOME is not set, so there is no cache to work in. Give --work-dir");
  const Path builds =
      (cache != nullptr && *cache != 0 ? Path(cache) : Path(home != nullptr ? home : "") / ".cache") /
      "kenning" / "builds";
  const auto weekAgo = std::filesystem::file_time_type::clock::now() - std::chrono::weeks(1);
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(builds, gone)) {
    if (entry.last_write_time(gone) < weekAgo && !gone)
      removeUnlessLocked(entry.path(), entry.path() / kLockName);
  }
  return builds / fmt::format("{:016x}", hashBytes(std::filesystem::absolute(output).string()));
}

void WorkFolder::finish() {
  if (!isKept_) std::filesystem::remove_all(path_);
}

WorkFolder::WorkFolder(Path path, bool isKept) : path_(std::move(path)), isKept_(isKept) {
  // The stages hold the corpus's text, which may be private.
  if (std::filesystem::create_directories(path_)) {
    std::error_code unsupported;
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, unsupported);
  }
  lock_.reset(std::fopen((path_ / kLockName).c_str(), "a"));
  if (!lock_) failOnFile("write in", path_);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) {
    throw Error(
        errors::kBadInput,
        fmt::format("another build is using {}. Wait for it, or choose another --work-dir", path_.string()));
  }
}

Path WorkFolder::fileFor(const std::string& stage, std::string_view key) {
  const std::string name = fmt::format("{}-{:016x}.kenning-stage", stage, hashBytes(key, kStageVersion));
  const std::regex sameStage(stage + R"(-[0-9a-f]{16}\.kenning-stage.*)");
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    const std::string other = entry.path().filename().string();
    if (!other.starts_with(name) && std::regex_match(other, sameStage))
      std::filesystem::remove_all(entry.path());
  }
  return path_ / name;
}

std::optional<OwnedContainer> WorkFolder::keptResult(const std::string& stage, std::string_view key) {
  try {
    OwnedContainer kept = OwnedContainer::load(fileFor(stage, key), UINT64_MAX);
    times.push_back({stage, 0, true});
    return kept;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void WorkFolder::timed(const std::string& stage, const std::function<void()>& run) {
  fmt::print(stderr, "{}\n", stage);
  const Stopwatch stopwatch;
  run();
  times.push_back({stage, stopwatch.seconds(), false});
}

OwnedContainer WorkFolder::result(const std::string& stage, std::string_view key,
                                  const std::function<void(ContainerWriter&)>& make) {
  if (auto kept = keptResult(stage, key)) return *kept;
  std::string bytes;
  timed(stage, [&] {
    ContainerWriter out;
    out.begin("result");
    make(out);
    writeFile(fileFor(stage, key), bytes = out.finish());
  });
  return OwnedContainer(std::move(bytes));
}

BlockFile WorkFolder::blocks(const std::string& stage, std::string_view key, bool resume,
                             const std::function<void(BlockWriter&)>& make) {
  const Path path = fileFor(stage, key);
  if (std::filesystem::exists(path)) {
    times.push_back({stage, 0, true});
  } else {
    timed(stage, [&] {
      const Path partial = path.string() + ".partial";
      BlockWriter writer(partial, resume);
      make(writer);
      writer.flush();
      std::filesystem::rename(partial, path);
    });
  }
  return BlockFile(path);
}

}  // namespace kenning
