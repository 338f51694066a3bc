#pragma once

#include "belay/core/report.h"
#include "belay/isa/device_assert.h"
#include "belay/isa/target.h"
#include "belay/language/core_intrinsics.h"

namespace belay::detail {

/// No chip has a barrier on the scalar pipe. Some of the vendor's headers refuse one.
inline constexpr PerChip<bool> kCompilesScalarBarrier = {true, false};

}  // namespace belay::detail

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
  using namespace belay::detail;
  BELAY_DEVICE_ASSERT(pipe != PIPE_S || kCompilesScalarBarrier.On(kTargetArch),
                      "PipeBarrier does not take PIPE_S on " BELAY_ARCH_NAME "; that pipe runs in order");
  if constexpr (pipe == PIPE_S)
    Remark(Severity::kWarning, FindingKind::kBadParameter, "PIPE_S takes no barrier, and runs in order without one");
  Issue(BarrierOf(pipe));
}

}  // namespace AscendC
