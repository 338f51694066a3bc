#pragma once

#include <cstddef>

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Copies one run of bytes, and keeps the Lookahead moving if one side is global memory.
void CopyTile(Address dst, Address src, size_t bytes);

}  // namespace belay::detail
