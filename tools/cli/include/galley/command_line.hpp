#pragma once

#include <galley/pipeline/registry.hpp>

namespace galley {

/// All of the `galley` program, over the importers and processors of `registry`. Returns the exit
/// status: 0, 1 if an asset or a file is at fault, or 2 if the command or the settings are.
int run_command_line(int argc, const char* const* argv, const pipeline::Registry& registry);

}  // namespace galley
