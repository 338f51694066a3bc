// Keeps kernels out of the host's memory, which on a real system the device cannot reach at all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace belay::detail {

class Core;

/// Set in an argument that points to the host's memory. That moves it to the operating system's half of the address
/// space, where any use faults, while differences between such pointers stay as they were.
inline constexpr uintptr_t kGuardedAddressBits = 0xFFFF'8000'0000'0000;

/// The host address that a kernel was given as an argument, if `address` is what belay_guard_argument made of it, or
/// else null.
const void* GuardedHostAddress(const void* address);

/// A load or store that code built with --sanitizer is about to make outside the device's memories. It may touch the
/// core's own variables and the program's; anything else stops the launch. `caller` is in the code that makes it.
void CheckHostAccess(Core& core, const void* start, size_t bytes, bool writes, const void* caller);

}  // namespace belay::detail
