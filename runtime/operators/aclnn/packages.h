#pragma once

#include "runtime/operators/kernel.h"

namespace belay::operators {

/// By what the operator's package has registered. Throws Error if it has no kernels.
KernelSource FindPackagedKernel(const Signature& signature);

/// The part that BELAY_SOC names. Without it, the default part of the first chip that the operator supports.
const detail::Part& PartFor(const std::string& op_type);

}  // namespace belay::operators
