// The launch that this thread has configured, and has not yet made.
#pragma once

#include "runtime/device/launch_request.h"

namespace belay::detail {

bool HasPendingLaunch();

/// There must be one.
LaunchConfig& PendingLaunchConfig();

/// For the launch that this thread configures next.
void SetContextsOfNextLaunch(const std::array<void*, 2>& contexts);

/// Returns whether there was one.
bool DropPendingLaunch();

}  // namespace belay::detail
