#pragma once

#include "belay/base/kernel_record.h"

namespace belay::detail {

/// Called as a kernel is about to be launched. Returns true if its bound function has been launched in its place, or if
/// the call was made only to learn the kernel's record. `arguments` is the kernel's closure.
bool DivertToFusedLaunch(const KernelRecord& kernel, const void* arguments);

}  // namespace belay::detail
