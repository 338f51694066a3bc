#pragma once

#include "runtime/operators/signature.h"
#include "runtime/toolchain/operator_request.h"

namespace belay::operators {

/// Runs the operator under the checker on many shapes, each in a process of its own. Returns whether all pass.
bool Sweep(const Signature& signature, toolchain::OperatorRequest request);

}  // namespace belay::operators
