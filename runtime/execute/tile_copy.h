#pragma once

#include <cstddef>

#include "belay/isa/instruction.h"

namespace belay::detail {

struct TileShape {
  size_t row_bytes;
  size_t rows = 1;
  size_t dst_pitch = 0, src_pitch = 0;
};

/// Copies rows in order, and keeps the Lookahead moving if one side is global memory.
void CopyTile(Address dst, Address src, const TileShape& rows);

/// A long stream of tiles bypasses the host's caches, and other threads may see it late. Waiting for each tile would
/// cost a fifth of a tiled add, so the machine calls FenceStreamingStores only before a core can tell others of its
/// stores.
extern __thread bool has_stores_in_flight __attribute__((tls_model("initial-exec")));
void FenceStreamingStores();

}  // namespace belay::detail
