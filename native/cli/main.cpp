#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <csignal>

#include "cli/commands.h"

namespace kenning {
namespace {

Path programPath;

int run(int argc, char** argv) {
  CLI::App app("Kenning scores how alike two phrases are in meaning, and trains the models that do so.", "kenning");
  app.set_version_flag("--version", KENNING_VERSION);
  app.require_subcommand(1);
  app.footer("Example:\n  kenning similarity \"win battle\" \"fight war\"\n\nEach command has its own --help.");
  app.get_formatter()->enable_footer_formatting(false);
  // addQueryCommands(app);
  addAnalyzerCommands(app);
  // addBuildCommands(app);
  // addEvalCommands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (std::fflush(stdout) != 0) failOnFile("write", "standard output");
  return 0;
}

}  // namespace

Path bundledFile(std::string_view name) {
  std::error_code ignored;
  const Path program = std::filesystem::canonical(std::filesystem::exists("/proc/self/exe") ? "/proc/self/exe" : programPath, ignored);
  const Path installed = program.parent_path() / KENNING_MODELS_FROM_PROGRAM / name;
  return std::filesystem::exists(installed) ? installed : Path(KENNING_SOURCE_MODELS) / name;
}

void runOnThreads(CLI::App& command, std::function<void()> action) {
  const auto threads = std::make_shared<int>(tbb::this_task_arena::max_concurrency());
  command.add_option("--threads", *threads, "Threads to use (default: one for each core)")->check(CLI::Range(1, 1024));
  command.callback([threads, action = std::move(action)] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(*threads));
    tbb::task_arena(*threads).execute(action);
  });
}

}  // namespace kenning

int main(int argc, char** argv) {
  // A file-size limit then fails the write, as a full disk does, and does not kill the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    kenning::programPath = argv[0];
    return kenning::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("kenning: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kenning: %s\n", error.what());
  }
  return 1;
}
