#pragma once

#include "runtime/frontends/op/options.h"
#include "runtime/operators/operator.h"

namespace belay::frontends {

/// Runs the operator under the checker on many shapes, each in a process of its own. Returns whether all pass.
/// `request` is the command line that gave `options`, from which those of the cases are made.
bool Sweep(const operators::Operator& op, OpOptions options, const OperatorRequest& request);

}  // namespace belay::frontends
