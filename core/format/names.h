#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kenning/error.h"

namespace kenning {

/// The position of `name` in `names`. Otherwise throws an error that lists them.
inline size_t positionOfName(std::string_view name, std::span<const std::string_view> names,
                             std::string_view what) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return i;
  }
  std::string message =
      "unknown " + std::string(what) + " \"" + std::string(name.substr(0, 60)) + "\". Use one of:";
  for (const std::string_view choice : names) message.append(choice == names[0] ? " " : ", ").append(choice);
  throw Error(errors::kInvalidArgument, message);
}

}  // namespace kenning
