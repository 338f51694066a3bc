// Starts the user's program below a command.
#pragma once

#include <sys/types.h>

#include "runtime/base/process.h"

namespace belay::frontends {

/// The child is killed if this process dies. If the program cannot be run, the child says so and exits with 1.
pid_t StartChild(const Command& command, const Variables& variables);

}  // namespace belay::frontends
