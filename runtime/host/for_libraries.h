// What a library on top of acl needs beyond acl's own calls.
#pragma once

#include <span>
#include <string>

#include "belay/chip/parts.h"
#include "belay/host/for_frameworks.h"

namespace belay::detail {

/// Waits for the stream, and leaves its error for the program.
BELAY_API aclError AwaitStream(aclrtStream stream);

/// Gives this thread's next launch the contexts of up to two communicators, of which the second may have no name.
/// Returns why it cannot, or nothing.
BELAY_API std::string UseGroupsInNextLaunch(std::span<const std::string> names, const Part& part, aclrtStream stream);

/// ACL_OPT_DETERMINISTIC, of this thread's context or else of the process.
BELAY_API int32_t DeterminismLevel();

/// Gives the current device's sink a warning at the first line of a host function.
BELAY_API void WarnAtFunction(const void* function, const char* message);

}  // namespace belay::detail
