#include "cli/commands.h"

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in the options could throw
int main(int argc, char** argv) {
  CLI::App app(
      "Kenning searches, matches, sorts and scores short English texts, and trains the models that do so.",
      "kenning");
  app.set_version_flag("--version", KENNING_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Example:\n  kenning similarity \"win battle\" \"fight war\"\n\nEach command has its own --help.");
  app.get_formatter()->enable_footer_formatting(false);
  kenning::addIndexCommands(app);
  kenning::addJobCommands(app);
  kenning::addListCommands(app);
  kenning::addQueryCommands(app);
  kenning::addAnalyzerCommands(app);
  kenning::addBuildCommands(app);
  kenning::addEvalCommands(app);
  return kenning::runProgram(app, argc, argv);
}
