#pragma once

#include "cli/build_options.h"
#include "cli/commands.h"

namespace kenning {

void addKober(CLI::App& app);
void addZhao(CLI::App& app);

}  // namespace kenning
