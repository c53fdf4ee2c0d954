#pragma once

#include <CLI/CLI.hpp>

#include "io/files.h"
#include "kenning/kenning.h"

namespace kenning {

/// The options that every command which asks a model something shares.
struct QueryOptions {
  explicit QueryOptions(CLI::App& command);

  /// By default en, or en-full if the method is sparse.
  [[nodiscard]] Path modelFile() const;
  [[nodiscard]] Model load() const;

  std::optional<Path> model;
  Options options;
  bool json = false;
};

}  // namespace kenning
