#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/files.h"

namespace kenning {

/// Counts more keys than fit in memory: a full buffer is sorted and spilled, and the spills are merged a few
/// at a time, so that few files are ever open.
class ExternalCounter {
 public:
  using Visit = std::function<void(uint64_t key, uint64_t count)>;

  /// `folder` is made for the spills, and removed with the counter.
  ExternalCounter(Path folder, size_t bufferKeys);
  ExternalCounter(const ExternalCounter&) = delete;
  ExternalCounter& operator=(const ExternalCounter&) = delete;
  ~ExternalCounter();

  void add(std::span<const uint64_t> keys);

  /// Visits each key once, in ascending order.
  void finish(const Visit& visit);

  [[nodiscard]] size_t spills() const { return spills_; }

 private:
  void drainBuffer(const Visit& visit);
  void mergeOldest(const Visit& visit);
  void spill(void (ExternalCounter::*source)(const Visit&));
  [[nodiscard]] Path spillPath(size_t number) const { return folder_ / std::to_string(number); }

  Path folder_;
  size_t bufferKeys_;
  std::vector<uint64_t> buffer_;
  size_t spills_ = 0;
  size_t merged_ = 0;
};

}  // namespace kenning
