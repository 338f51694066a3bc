#pragma once

#include <span>

#include "runtime/device/kernel_run.h"
#include "runtime/report/finding.h"

namespace belay::detail {

/// Says which of the `stuck` cores wait where and for what, and which cores can no longer help them.
Finding ReportDeadlock(const LaunchPlan& plan, std::span<Task* const> stuck, uint32_t unstarted_blocks);

}  // namespace belay::detail
