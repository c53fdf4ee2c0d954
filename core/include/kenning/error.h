#pragma once

#include <stdexcept>
#include <string>

namespace kenning {

/// A stable name for a kind of failure. JavaScript sees the same strings as `KenningError.code`.
struct ErrorCode {
  const char* name;
};

namespace errors {
inline constexpr ErrorCode kInvalidArgument{"invalid-argument"};
inline constexpr ErrorCode kUnsupportedMethod{"unsupported-method"};
inline constexpr ErrorCode kLimitExceeded{"limit-exceeded"};
inline constexpr ErrorCode kWrongFormat{"wrong-format"};
inline constexpr ErrorCode kHtmlPage{"html-page"};
inline constexpr ErrorCode kLfsPointer{"lfs-pointer"};
inline constexpr ErrorCode kTruncated{"truncated"};
inline constexpr ErrorCode kNewerFormat{"newer-format"};
inline constexpr ErrorCode kCorrupt{"corrupt"};
inline constexpr ErrorCode kOutOfMemory{"out-of-memory"};
inline constexpr ErrorCode kBadInput{"bad-input"};
inline constexpr ErrorCode kDiverged{"diverged"};
}  // namespace errors

/// The message says what was found and what to do.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] const char* code() const { return code_.name; }

 private:
  ErrorCode code_;
};

}  // namespace kenning
