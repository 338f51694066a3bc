// What a library on top of acl needs beyond acl's own calls.
#pragma once

#include "belay/host/for_frameworks.h"

namespace belay::detail {

/// Waits for the stream, and leaves its error for the program.
BELAY_API aclError AwaitStream(aclrtStream stream);

/// ACL_OPT_DETERMINISTIC, of this thread's context or else of the process.
BELAY_API int32_t DeterminismLevel();

}  // namespace belay::detail
