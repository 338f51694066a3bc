// One rank of `belay op --ranks`. Each is a process with a device of its own.
#pragma once

#include "runtime/frontends/operator_request.h"

namespace belay::frontends {

/// Runs the operator once, with this rank's number in place of each {rank} of the request, and with inputs generated
/// from the seed plus that number. Returns whether the outputs are as expected.
bool RunAsRank(OperatorRequest request);

}  // namespace belay::frontends
