// What findings call an allocation. A framework names its own after the tensors that they hold.
#pragma once

#include <optional>
#include <string>

#include "runtime/core/allocation_map.h"

namespace belay::detail {

/// These are safe from any thread.
void SetName(const Allocation& allocation, std::string name);
void ForgetName(const Allocation& allocation);
std::optional<std::string> FindName(const Allocation& allocation);

/// "an allocation of 512 bytes", or "a float16 tensor [256] of 512 bytes".
std::string Describe(const Allocation& allocation);

}  // namespace belay::detail
