// What descriptors capture from the running core when they are made.
#pragma once

#include "belay/machine/core_state.h"

namespace belay::detail {

inline AtomicMode CurrentAtomicMode() {
  const CoreState& core = CurrentCore();
  return {core.copy.atomic.operation, core.copy.atomic.type, core.vector.saturation.floats};
}

/// All of UB as one buffer, for instructions whose addresses come from data.
inline Address WholeUb() {
  const CoreState& core = CurrentCore();
  return {core.memories[Index(Memory::kUb)], ArchitectureOf(core.arch).CapacityOf(Memory::kUb), Memory::kUb};
}

}  // namespace belay::detail
