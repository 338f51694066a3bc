// The launch that this thread has configured, and has not yet made.
#pragma once

#include <optional>

#include "belay/chip/parts.h"
#include "belay/core/core_state.h"

namespace belay::detail {

/// Gives it these cores whatever the kernel says, and this part unless that is null or BELAY_SOC names one.
void OverridePendingLaunch(std::optional<CoreRatio> ratio, const Part* part);

/// Returns whether there was one.
bool DropPendingLaunch();

}  // namespace belay::detail
