// Each function adds a group of subcommands, whose callbacks do the work.
#pragma once

#include <CLI/CLI.hpp>

#include "io/files.h"

namespace kenning {

void addListCommands(CLI::App& app);
void addIndexCommands(CLI::App& app);
void addJobCommands(CLI::App& app);
void addQueryCommands(CLI::App& app);
void addAnalyzerCommands(CLI::App& app);
void addBuildCommands(CLI::App& app);
void addEvalCommands(CLI::App& app);

/// Returns the exit status: 0 done, 1 bad input or failure, 2 bad usage.
int runProgram(CLI::App& app, int argc, char** argv);

/// A file that ships with the program: beside an installed one, or else in the source tree's models folder.
Path bundledFile(std::string_view name);

/// The bundled model for "en", "en-mini" or "en-full", and otherwise the path itself.
Path modelPath(const Path& name);

/// The file's lines that are not blank.
std::vector<std::string> readLines(const Path& path);

/// All the threads that `runOnThreads` allows. It reports progress on standard error.
Runner runnerWithProgress();

/// Gives the command `--threads`, and runs `action` on that many.
void runOnThreads(CLI::App& command, std::function<void()> action);

}  // namespace kenning
