// The runtime's side of SK_BIND. Belay fuses nothing: it runs one bound function at a time, on the cores and under the
// rules of a fused launch.
#pragma once

#include <stdint.h>

#include "belay/export.h"
#include "belay/host/kernel_handle.h"

namespace sk {

struct SkSystemArgs {
  /// These give this core's index among the part's cores of its kind, and their number.
  ///@{
  uint16_t SkGetBlockIdx() const { return skBlockIdx; }
  uint16_t SkGetNumBlocks() const { return skNumBlocks; }
  ///@}

  /// This core's index among those of its kind, and how many of those run this part.
  uint16_t skBlockIdx = 0, skNumBlocks = 0;
};

}  // namespace sk

namespace belay::detail {

/// Fills `system`, and returns whether this core belongs to the part.
BELAY_API bool EnterFusedPart(sk::SkSystemArgs& system) noexcept;

/// The bit of SK_BIND's capabilities that leaves out the flushes of the data cache around the part.
inline constexpr uint64_t kPartSkipsCacheFlush = 4;

/// Under --superkernel, launches of `kernel` run `part` from now on. Returns true.
BELAY_API bool BindFusedPart(const KernelHandle& kernel, uint64_t capabilities, const KernelHandle& part);

}  // namespace belay::detail
