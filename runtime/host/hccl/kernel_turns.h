// From the arguments of a kernel's Prepare call to what its server does.
#pragma once

#include <vector>

#include "belay/host/hccl/client.h"
#include "runtime/device/ranks/context_layouts.h"
#include "runtime/device/ranks/group.h"
#include "runtime/device/ranks/transfer.h"

namespace belay::detail::hccl {

/// The family of the part that the current core belongs to.
ranks::Fabric CurrentFabric();
/// Stops the launch unless the current part has the call.
void RequireFabric(bool has_call);

/// Stops the launch if the device would not run the request.
void CheckRequest(const CollectiveRequest& request, bool uses_ccu);

/// With a step size, each repeat takes several turns.
uint32_t TurnsOfRepeat(uint32_t ranks, uint32_t step_size);
std::vector<ranks::Transfer> TurnsOf(const CollectiveRequest& request, const ranks::Group& group, bool skips_own_block,
                                     uint32_t step_size);

/// Shows a turn's buffers to admission and to the observers.
void AnnounceTurn(const void* server, uint32_t turn, const ranks::Transfer& transfer);
/// Carries out the items of a BatchWrite.
void WriteBatch(const void* server, uint32_t turn, const ranks::Group& group, const std::byte* items, uint32_t count);

}  // namespace belay::detail::hccl
