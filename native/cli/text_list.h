#pragma once

#include <CLI/CLI.hpp>

#include "corpus/text_file.h"

namespace kenning {

/// A command's texts: from its arguments or from a file.
class TextList {
 public:
  /// Adds the positional option `name`, `--input` and `--field`.
  TextList(CLI::App& command, const std::string& name);

  std::optional<std::string> next();

 private:
  std::vector<std::string> arguments_;
  size_t nextArgument_ = 0;
  Path file_ = "-";
  std::string field_;
  std::unique_ptr<TextFile> input_;
};

}  // namespace kenning
