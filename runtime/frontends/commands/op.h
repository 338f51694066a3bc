#pragma once

#include "runtime/base/settings.h"
#include "runtime/frontends/operator_request.h"

namespace belay::frontends {

/// Runs the runner. `others` are the project's folder and options for the compiler.
void RunOperator(Variables options, OperatorRequest request, const Command& others);

}  // namespace belay::frontends
