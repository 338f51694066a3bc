// Storage for the on-chip arrays that kernels declare, such as `__ubuf__ float tile[256];`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/core/c_support.h"
#include "belay/core/core_state.h"

namespace belay::detail {

/// belay-cc rewrites each declaration to a reference to this. `Site` is a closure type, so unique to the declaration.
template <typename Array, typename Site>
Array& OnChipArray(Site /*site*/, int memory, size_t bytes, size_t alignment) {
  static char site = 0;
  return *static_cast<Array*>(belay_on_chip_array(&site, memory, bytes, alignment));
}

/// Notes that kernel code holds a raw pointer into `memory`, and so may write anywhere in it unseen.
inline void ExposeToRawPointers(Memory memory) {
  CurrentCore().dirty_ends[Index(memory)] = ArchitectureOf(CurrentCore().arch).CapacityOf(memory);
}

}  // namespace belay::detail
