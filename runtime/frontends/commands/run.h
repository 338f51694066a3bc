#pragma once

#include "runtime/frontends/commands/supervisor.h"

namespace belay::frontends {

/// Runs the program that `build_arguments` name: a built one, a command on PATH, or sources with their options, which
/// are built through the cache.
void RunProgram(const Supervisor& supervisor, Command build_arguments, const Command& program_arguments,
                uint32_t ranks);

}  // namespace belay::frontends
