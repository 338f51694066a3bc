#pragma once

#include "runtime/device/ranks/group.h"
#include "runtime/host/hccl/meeting.h"

namespace belay::detail::hccl {

/// Connects a group that spans machines, through the network's plug-in. Every rank calls it. Throws Failure.
void ConnectMachines(ranks::Group& group, Meeting& meeting, const std::string& secret);

}  // namespace belay::detail::hccl
