// The launch that this thread has configured, and has not yet made.
#pragma once

#include "runtime/device/launch_request.h"

namespace belay::detail {

/// There must be one.
LaunchConfig& PendingLaunchConfig();

/// Returns whether there was one.
bool DropPendingLaunch();

}  // namespace belay::detail
