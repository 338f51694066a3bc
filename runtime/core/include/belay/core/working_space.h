// Room for the intermediate values of Belay's own routines. The device has no such memory.
//
// It lies at offsets of UB far beyond its capacity, so that any vector instruction can address it. That way the size of
// a kernel's scratch space needs to suit only the vendor's library.
#pragma once

#include <cstdint>

#include "belay/chip/architecture.h"
#include "belay/export.h"

namespace belay::detail {

inline constexpr uint32_t kWorkingSpaceOffset = 2048 * kKiB;
inline constexpr uint32_t kWorkingSpaceBytes = 1024 * kKiB;

/// The current core's instructions may touch the working space only while it is open.
BELAY_API void SetWorkingSpaceOpen(bool is_open) noexcept;

}  // namespace belay::detail
