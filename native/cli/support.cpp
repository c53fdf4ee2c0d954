#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <csignal>

#include "cli/commands.h"
#include "io/input.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "io/strings.h"

namespace kenning {

Path bundledFile(std::string_view name) {
  std::error_code ignored;
  const Path program = std::filesystem::canonical("/proc/self/exe", ignored);
  for (const Path& folder : {program.parent_path() / KENNING_MODELS_FROM_PROGRAM, Path(KENNING_SOURCE_MODELS),
                             Path(KENNING_INSTALLED_MODELS)}) {
    if (std::filesystem::exists(folder / name)) return folder / name;
  }
  return Path(KENNING_INSTALLED_MODELS) / name;
}

Path modelPath(const Path& name) {
  const bool bundled =
      (name == "en" || name == "en-mini" || name == "en-full") && !std::filesystem::is_regular_file(name);
  return bundled ? bundledFile(name.string() + ".kenning") : name;
}

std::vector<std::string> readLines(const Path& path) {
  Input input(path);
  input.requireText();
  std::vector<std::string> lines;
  while (const auto line = input.line()) {
    input.requireQuery(*line);
    if (!trim(*line).empty()) lines.emplace_back(trim(*line));
  }
  return lines;
}

Runner runnerWithProgress() {
  struct Stage {
    std::string name;
    std::optional<Progress> progress;
  };
  const size_t threads = threadCount();
  return {threads, [threads](const auto& work) { tbb::parallel_for(size_t{0}, threads, work); },
          [stage = std::make_shared<Stage>()](std::string_view name, double done) {
            if (!stage->progress || stage->name != name) stage->progress.emplace(stage->name = name);
            stage->progress->update(done);
          }};
}

void runOnThreads(CLI::App& command, std::function<void()> action) {
  const auto threads = std::make_shared<int>(tbb::this_task_arena::max_concurrency());
  command.add_option("--threads", *threads, "Threads to use (default: one for each core)")
      ->check(CLI::Range(1, 1024));
  command.callback([threads, action = std::move(action)] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                    static_cast<size_t>(*threads));
    tbb::task_arena(*threads).execute(action);
  });
}

int runProgram(CLI::App& app, int argc, char** argv) {
  // A file-size limit then fails the write, as a full disk does, and does not kill the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    app.parse(argc, argv);
    if (std::fflush(stdout) != 0) failOnFile("write", "standard output");
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::bad_alloc&) {
    std::fputs("kenning: out of memory\n", stderr);
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kenning: %s\n", error.what());
    const auto* coded = dynamic_cast<const Error*>(&error);
    return coded != nullptr && std::string_view(coded->code()) == errors::kInvalidArgument.name ? 2 : 1;
  }
}

}  // namespace kenning
