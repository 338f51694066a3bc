// Storage for the on-chip arrays that kernels declare, such as `__ubuf__ float tile[256];`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/machine/core_state.h"

namespace belay::detail {

/// The core's storage for one declaration, which `site` identifies. It is reserved on first use, and lasts until the
/// core ends. On a core without that memory the result must not be dereferenced.
BELAY_API void* OnChipArrayStorage(const void* site, Memory memory, size_t bytes, size_t alignment) noexcept;

/// belay-cc rewrites each declaration to a reference to this. `Site` is a closure type, so unique to the declaration.
template <typename Array, Memory kMemory, typename Site>
Array& OnChipArray(size_t alignment, Site /*site*/) {
  static char site = 0;
  return *static_cast<Array*>(OnChipArrayStorage(&site, kMemory, sizeof(Array), alignment));
}

/// Notes that kernel code holds a raw pointer into `memory`, and so may write anywhere in it unseen.
inline void ExposeToRawPointers(Memory memory) {
  CurrentCore().dirty_ends[Index(memory)] = ArchitectureOf(CurrentCore().arch).CapacityOf(memory);
}

}  // namespace belay::detail
