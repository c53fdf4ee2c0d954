// Stage results, kept under a hash of all that they depend on. A stage runs only if its result is missing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace kenning {

/// A file of containers, which any thread may read in any order.
class BlockFile {
 public:
  /// Stops at the first block that is incomplete.
  explicit BlockFile(const Path& path);

  [[nodiscard]] size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] OwnedContainer read(size_t block) const;

  /// Names the content, for the keys of later stages.
  [[nodiscard]] std::string key() const { return path_.filename().string(); }

 private:
  friend class BlockWriter;

  Path path_;
  std::shared_ptr<std::FILE> file_;
  std::vector<uint64_t> offsets_{0};
};

/// Appends to a file of blocks.
class BlockWriter {
 public:
  /// With `resume`, keeps the sound blocks that an interrupted run left.
  BlockWriter(Path path, bool resume);

  [[nodiscard]] size_t blocksKept() const { return blocksKept_; }
  void add(const std::string& block);
  void flush();

 private:
  Path path_;
  size_t blocksKept_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

struct StageTime {
  std::string name;
  double seconds;
  bool reused;
};

class WorkFolder {
 public:
  /// Refuses a folder that another build is using.
  WorkFolder(Path path, bool isKept);

  /// In the user's cache, and the same for the same output. Clears what builds left there over a week ago.
  static Path defaultFor(const Path& output);

  /// Deletes the folder, unless it is kept.
  void finish();

  OwnedContainer result(const std::string& stage, std::string_view key,
                        const std::function<void(ContainerWriter&)>& make);
  BlockFile blocks(const std::string& stage, std::string_view key, bool resume,
                   const std::function<void(BlockWriter&)>& make);

  /// For a checkpoint or a spill. Like a result, it replaces the stage's files for other keys.
  Path fileFor(const std::string& stage, std::string_view key);

  /// Runs a stage that keeps no result, for its time.
  void timed(const std::string& stage, const std::function<void()>& run);

  std::vector<StageTime> times;

 private:
  /// Empty if the stage has not run with this key, or its file is damaged.
  std::optional<OwnedContainer> keptResult(const std::string& stage, std::string_view key);

  Path path_;
  bool isKept_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

}  // namespace kenning
