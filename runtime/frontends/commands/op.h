#pragma once

#include "runtime/frontends/operator_request.h"

namespace belay::compiler {

/// Becomes the runner, which inherits the environment. `others` are the project's folder and options for the compiler.
[[noreturn]] void RunOperator(OperatorRequest request, const Command& others);

}  // namespace belay::compiler
