#pragma once

#include "runtime/operators/operator.h"

namespace belay::operators {

/// The operator of that type in the packages that the program has loaded. It is made at the first call, for the part
/// that BELAY_SOC names or else the default part of the first chip that it supports. Throws Error if there is none.
const Operator& PackagedOperator(const std::string& op_type);

}  // namespace belay::operators
