#pragma once

#include "belay/language/core_intrinsics.h"

namespace AscendC {

enum class MemDsbT : uint8_t { ALL = 0, DDR, UB, SEQ };

/// Finishes the scalar unit's earlier accesses to memory before any later instruction starts.
template <MemDsbT arg0>
void DataSyncBarrier() {
  dsb(static_cast<mem_dsb_t>(arg0));
}

/// Keeps the compiler from moving accesses to memory across it.
inline void Barrier() { asm volatile("" ::: "memory"); }

/// Finishes the earlier instructions of one pipe before its later ones start. PIPE_ALL orders every pipe.
template <pipe_t pipe>
void PipeBarrier() {
  belay::detail::Issue(belay::detail::BarrierOf(pipe));
}

}  // namespace AscendC
