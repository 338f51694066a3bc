#pragma once

#include <cstddef>

#include "belay/isa/copy_registers.h"

namespace belay::detail {

/// Combines `bytes` bytes of elements with those in global memory. Any number of host threads may do so at once.
void StoreAtomically(std::byte* dst, const std::byte* src, size_t bytes, AtomicMode mode);

}  // namespace belay::detail
