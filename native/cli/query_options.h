#pragma once

#include <CLI/CLI.hpp>

#include "io/files.h"
#include "kenning/kenning.h"

namespace kenning {

/// `--model`, for a command that has no other choice of method.
class ModelOption {
 public:
  explicit ModelOption(CLI::App& command);

  [[nodiscard]] Path file() const;
  [[nodiscard]] Model load() const;

 private:
  Path name_ = "en";
};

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
