#pragma once

#include <vector>

#include "runtime/report/finding.h"

namespace belay::detail {

/// The warnings that the compiler has left in the kernel's object.
std::vector<Finding> RemarksOn(const KernelRecord& kernel, uint64_t thread_stack_bytes);

}  // namespace belay::detail
