#pragma once

#include <vector>

#include "runtime/report/finding.h"

namespace belay::detail {

/// The warnings that the compiler has left in the kernel's object.
std::vector<Finding> RemarksOn(const KernelRecord& kernel);

}  // namespace belay::detail
