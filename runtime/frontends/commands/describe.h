#pragma once

#include "runtime/base/process.h"

namespace belay::frontends {

/// `belay env`: shell commands that make the vendor's names resolve to Belay.
void PrintEnvironment();

/// `belay flags`: a compile_flags.txt for sources that are built with these arguments.
void PrintEditorFlags(const Command& arguments);

/// `belay info`: the versions, the folders and the parts that can be simulated.
void PrintInfo();

}  // namespace belay::frontends
