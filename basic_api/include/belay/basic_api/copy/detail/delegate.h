// A vector core reaches L1 only from UB, and only on dav-3510. While a cube core serves it, that core makes its other
// copies to L1.
#pragma once

#include "belay/core/capture.h"
#include "belay/core/issue.h"
#include "belay/isa/copy.h"

namespace belay::detail {

/// What CoreState::cube_delegate points to.
struct CubeDelegate {
  void (*copy_bursts)(BurstCopy);
  void (*copy_nd_to_nz)(NdToNzCopy);
};

template <typename Copy>
void IssueOrDelegate(Copy copy) {
  const CoreState& core = CurrentCore();
  const auto* delegate = static_cast<const CubeDelegate*>(core.cube_delegate);
  if (ArchitectureOf(core.arch).couples_cores && copy.src.memory != Memory::kGlobal) {
    copy.dst = AddressOnPeer(copy.dst);
    return Issue(copy);
  }
  if (delegate == nullptr || copy.dst.memory != Memory::kL1) return Issue(copy);
  if constexpr (std::is_same_v<Copy, BurstCopy>) {
    delegate->copy_bursts(copy);
  } else {
    delegate->copy_nd_to_nz(copy);
  }
}

}  // namespace belay::detail
