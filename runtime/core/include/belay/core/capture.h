// What descriptors capture from the running core when they are made.
#pragma once

#include "belay/core/core_state.h"

namespace belay::detail {

inline AtomicMode CurrentAtomicMode() {
  const CoreState& core = CurrentCore();
  return {core.copy.atomic.operation, core.copy.atomic.type, core.vector.saturation.floats};
}

/// The same offset in the memory of another core of the block: L1 of its cube core, or UB of vector core `sub_block`.
/// An address in the core's own memories or in global memory stays as it is.
inline Address AddressOnPeer(Address at, uint32_t sub_block = 0) {
  const CoreState& core = CurrentCore();
  if (at.memory == Memory::kGlobal || OwnerOf(at.memory) == core.place.kind) return at;
  const CoreState* peer = core.peers[at.memory == Memory::kUb ? 1 + sub_block % 2 : 0];
  const auto offset = reinterpret_cast<uintptr_t>(at.host);
  if (peer != nullptr && ArchitectureOf(core.arch).couples_cores && offset <= UINT32_MAX)
    at.host = peer->memories[Index(at.memory)] + offset;
  return at;
}

/// Calls `issue(dst, src)` for each turn of the loops.
template <typename IssueCopy>
void ForEachIteration(const CopyLoops& loops, Address dst, Address src, IssueCopy issue) {
  for (uint64_t j = 0; j < loops.outer.count; ++j) {
    for (uint64_t i = 0; i < loops.inner.count; ++i) {
      issue(dst + static_cast<int64_t>(j * loops.outer.dst_pitch + i * loops.inner.dst_pitch),
            src + static_cast<int64_t>(j * loops.outer.src_pitch + i * loops.inner.src_pitch));
    }
  }
}

/// All of UB as one buffer, for instructions whose addresses come from data.
inline Address WholeUb() {
  const CoreState& core = CurrentCore();
  return {core.memories[Index(Memory::kUb)], ArchitectureOf(core.arch).CapacityOf(Memory::kUb), Memory::kUb};
}

}  // namespace belay::detail
