#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace kenning {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// "3m 05s"
std::string formatDuration(double seconds);

/// Reports a task's share done and time left on standard error: in place on a terminal, as lines in a log.
class Progress {
 public:
  explicit Progress(std::string task) : task_(std::move(task)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Any thread may call this. A fraction of 0 means that the total is unknown.
  void update(double fraction);

 private:
  std::string task_;
  Stopwatch stopwatch_;
  double shownAt_ = 0;
  std::mutex mutex_;
};

}  // namespace kenning
