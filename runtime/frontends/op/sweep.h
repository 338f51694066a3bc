#pragma once

#include "runtime/frontends/operator_request.h"
#include "runtime/operators/signature.h"

namespace belay::operators {

/// Runs the operator under the checker on many shapes, each in a process of its own. Returns whether all pass.
bool Sweep(const Signature& signature, compiler::OperatorRequest request);

}  // namespace belay::operators
