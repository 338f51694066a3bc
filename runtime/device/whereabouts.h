// Says where the cores of an unfinished launch are.
#pragma once

#include <span>
#include <string>

#include "runtime/core/core.h"
#include "runtime/report/finding.h"

namespace belay::detail {

/// Where one core was at some moment. Taking it allocates nothing, so a signal's handler may.
struct CoreSample {
  CorePlace place;
  Task::State state;
  CallStack calls;
};

/// Says which of the `stuck` cores wait where and for what, and which cores can no longer help them.
Finding ReportDeadlock(const LaunchPlan& plan, const std::string& cause, std::span<Task* const> stuck,
                       uint32_t unstarted_blocks);

/// For a launch that was stopped from outside, for the reason that `cause` gives.
Finding ReportStop(const LaunchPlan& plan, const std::string& cause, std::span<const CoreSample> samples);

/// A line for each place at which there are cores.
std::string DescribeWhereabouts(const LaunchPlan& plan, std::span<const CoreSample> samples);

}  // namespace belay::detail
