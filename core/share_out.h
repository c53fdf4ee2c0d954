#pragma once

#include <algorithm>
#include <atomic>

#include "kenning/kenning.h"

namespace kenning {

/// One thread's share of some numbered items. It takes them in runs, so that slow ones even out.
class Share {
 public:
  Share(const Runner& runner, std::string_view stage, std::atomic<size_t>& taken, size_t count, bool reports)
      : runner_(runner),
        stage_(stage),
        taken_(taken),
        count_(count),
        reports_(reports && runner.onProgress) {}

  /// Moves `item` on. False when none is left.
  bool next(uint32_t& item) {
    if (next_ >= end_) {
      const size_t run = std::clamp<size_t>(count_ / kLeastRuns, 1, kLongestRun);
      next_ = taken_.fetch_add(run);
      end_ = std::min(count_, next_ + run);
      if (next_ >= end_) return false;
      if (reports_) runner_.onProgress(stage_, static_cast<double>(next_) / static_cast<double>(count_));
    }
    item = static_cast<uint32_t>(next_++);
    return true;
  }

 private:
  static constexpr size_t kLeastRuns = 64;
  static constexpr size_t kLongestRun = 64;

  const Runner& runner_;
  std::string_view stage_;
  std::atomic<size_t>& taken_;
  size_t count_;
  bool reports_;
  size_t next_ = 0;
  size_t end_ = 0;
};

/// Calls `work(share)` once on each thread, so that it can set up its own memory before it takes items.
template <class Work>
void shareOut(const Runner& runner, std::string_view stage, size_t count, const Work& work) {
  std::atomic<size_t> taken = 0;
  const auto onThread = [&](size_t thread) { work(Share(runner, stage, taken, count, thread == 0)); };
  runner.onThreads ? runner.onThreads(onThread) : onThread(0);
}

}  // namespace kenning
