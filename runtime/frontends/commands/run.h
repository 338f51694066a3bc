#pragma once

#include "runtime/base/process.h"

namespace belay::compiler {

/// Becomes the program that `build_arguments` name: a built one, or sources with their options, built through the
/// cache.
[[noreturn]] void RunProgram(const Command& build_arguments, const Command& program_arguments);

}  // namespace belay::compiler
