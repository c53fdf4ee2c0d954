#pragma once

#include <CLI/CLI.hpp>

#include "stages/stages.h"

namespace kenning {

enum class Product : uint8_t { Model, Recipe, Other };

/// The options that every command which reads a corpus shares.
class BuildOptions {
 public:
  explicit BuildOptions(CLI::App& command);

  /// Refuses an `output` that is an input, unless a model replaces its base or a recipe one that it includes.
  [[nodiscard]] BuildInputs inputsFor(const Path& output, Product product) const;

 private:
  BuildInputs inputs_;
  std::vector<Path> recipes_;
  std::vector<std::string> settings_;
  std::vector<std::string> keep_;
  std::optional<Path> phrases_;
  std::optional<Path> commonWords_;
  std::optional<std::string> size_;
  std::optional<uint32_t> seed_;
  std::string memory_ = "4GB";
};

/// A validator for an option such as `--size 5MB`.
std::string checkByteSize(const std::string& text);

}  // namespace kenning
