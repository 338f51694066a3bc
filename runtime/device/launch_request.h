#pragma once

#include <memory>
#include <optional>
#include <span>

#include "runtime/core/launch_context.h"

namespace belay::detail {

namespace ranks {
class PeerWait;
}

/// What stands between a launch's angle brackets, and what a CPU-debug program says in their place.
struct LaunchConfig {
  uint64_t blocks = 1;
  uint64_t dynamic_ub_bytes = 0;
  /// These cores in each block, whatever the kernel says.
  std::optional<CoreRatio> ratio;
  /// The part to run on if the device has none of its own.
  const Part* default_part = nullptr;
  dim3 grid;
  std::optional<dim3> threads;
  /// As in LaunchPlan. The kernel may ask for batch mode itself.
  bool saturates = false, is_batch_mode = false;
  const char* operator_type = nullptr;
  uint64_t thread_stack_bytes = 0;
  std::array<void*, 2> hccl_contexts = {};
  std::shared_ptr<const void> known_to_hosts;
  std::optional<FusedPart> fused_part;
};

struct LaunchRequest {
  const KernelRecord& kernel;
  /// The records of the cube pass, among which the kernel's other half is sought.
  std::span<const KernelRecord> cube_kernels;
  const void* arguments;
  LaunchConfig config;
  /// Set if the launch may have to wait for other devices.
  ranks::PeerWait* peer_wait = nullptr;
};

/// Raises a Fault for a launch that the device would refuse. `device_part` may be null, as Device allows.
LaunchPlan PlanLaunch(const LaunchRequest& request, const Part* device_part);

}  // namespace belay::detail
