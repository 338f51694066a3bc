// What a library on top of acl needs beyond acl's own calls.
#pragma once

#include <memory>

#include "acl/acl.h"

namespace belay::detail {

/// Keeps `resources` until the stream has run all that it has been given or, in a capture, as long as the graph.
BELAY_API aclError KeepUntilDone(aclrtStream stream, std::shared_ptr<const void> resources);

/// Waits for the stream, and leaves its error for the program.
BELAY_API aclError AwaitStream(aclrtStream stream);

/// ACL_OPT_DETERMINISTIC, of this thread's context or else of the process.
BELAY_API int32_t DeterminismLevel();

}  // namespace belay::detail
