#include "io/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace kenning {
namespace {

constexpr std::string_view kClearLine = "\r\x1B[K";

bool onTerminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

std::string formatDuration(double seconds) {
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 60) return fmt::format("{:.1f}s", seconds);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

Progress::~Progress() {
  if (onTerminal() && shownAt_ > 0) std::fwrite(kClearLine.data(), 1, kClearLine.size(), stderr);
}

void Progress::update(double fraction) {
  static const bool terminal = onTerminal();
  const std::scoped_lock lock(mutex_);
  const double now = stopwatch_.seconds();
  if (now - shownAt_ < (terminal ? 0.25 : 20)) return;
  shownAt_ = now;
  fraction = std::min(fraction, 1.0);
  const std::string state = fraction > 0 ? fmt::format("{:.0f}%, about {} left", 100 * fraction,
                                                       formatDuration(now / fraction - now))
                                         : fmt::format("{} so far", formatDuration(now));
  fmt::print(stderr, "{}  {}: {}{}", terminal ? kClearLine : "", task_, state, terminal ? "" : "\n");
}

}  // namespace kenning
