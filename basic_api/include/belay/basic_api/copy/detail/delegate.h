// A vector core cannot reach L1. While a cube core serves it, that core makes its copies to L1.
#pragma once

#include "belay/isa/copy.h"
#include "belay/machine/issue.h"

namespace belay::detail {

/// What CoreState::cube_delegate points to.
struct CubeDelegate {
  void (*copy_bursts)(BurstCopy);
  void (*copy_nd_to_nz)(NdToNzCopy);
};

template <typename Copy>
void IssueOrDelegate(const Copy& copy) {
  const auto* delegate = static_cast<const CubeDelegate*>(CurrentCore().cube_delegate);
  if (delegate == nullptr || copy.dst.memory != Memory::kL1) return Issue(copy);
  if constexpr (std::is_same_v<Copy, BurstCopy>) {
    delegate->copy_bursts(copy);
  } else {
    delegate->copy_nd_to_nz(copy);
  }
}

}  // namespace belay::detail
