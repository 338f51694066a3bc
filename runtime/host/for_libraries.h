// What a library on top of acl needs beyond acl's own calls.
#pragma once

#include "belay/host/for_frameworks.h"

namespace belay::detail {

/// Waits for the stream, and leaves its error for the program.
BELAY_API aclError AwaitStream(aclrtStream stream);

/// ACL_OPT_DETERMINISTIC, of this thread's context or else of the process.
BELAY_API int32_t DeterminismLevel();

/// Gives the current device's sink a warning at the first line of a host function.
BELAY_API void WarnAtFunction(const void* function, const char* message);

}  // namespace belay::detail
