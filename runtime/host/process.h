// The one System that acl and <<<>>> use, with the tools that the process's settings ask for.
#pragma once

#include "runtime/device/system.h"

namespace belay::detail {

/// It is made at the first call and never destroyed, since programs call acl from the destructors of their own statics.
/// Throws std::system_error if the host refuses it the address space.
BELAY_API System& ProcessSystem();

/// Lets the host use this device memory directly, which the checker would otherwise report.
BELAY_API void ShareWithHost(const Allocation& allocation);

/// A device of that system, with its tools attached.
BELAY_API Device& ProcessDevice(uint32_t id);

/// The number of a device among all of the machine's, which ASCEND_RT_VISIBLE_DEVICES may set apart from its ID.
uint32_t PhysicalDeviceOf(uint32_t id);

/// The device of this thread's context. A thread that has none gets the device that any thread chose last.
BELAY_API Device& CurrentDevice();

/// Makes `id` this thread's device or, if there is none, leaves it without one.
void SetCurrentDevice(std::optional<uint32_t> id);
/// For a thread of Belay's own, whose choice no other thread inherits.
void UseDeviceOnThisThread(uint32_t id);

}  // namespace belay::detail
