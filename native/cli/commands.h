// Each function adds a group of subcommands, whose callbacks do the work.
#pragma once

#include <CLI/CLI.hpp>

#include "io/files.h"

namespace kenning {

void addQueryCommands(CLI::App& app);
void addAnalyzerCommands(CLI::App& app);
void addBuildCommands(CLI::App& app);
void addEvalCommands(CLI::App& app);

/// A file that ships with the program: beside an installed one, or else in the source tree's models folder.
Path bundledFile(std::string_view name);

/// Gives the command `--threads`, and runs `action` on that many.
void runOnThreads(CLI::App& command, std::function<void()> action);

}  // namespace kenning
