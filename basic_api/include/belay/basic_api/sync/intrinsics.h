// The compiler's own spellings of the instructions that order others.
#pragma once

#include "belay/basic_api/sync/cross_core.h"
#include "belay/basic_api/sync/event.h"

enum mem_dsb_t { DSB_ALL = 0, DSB_DDR, DSB_UB, DSB_SEQ };

inline void pipe_barrier(pipe_t pipe) { Issue(belay::detail::BarrierOf(pipe)); }
inline void dsb(mem_dsb_t /*scope*/) { AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>(); }

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::detail::SetEventOrBarrier({belay::detail::PipeOf(from), belay::detail::PipeOf(to), id});
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::detail::WaitEventOrNothing({belay::detail::PipeOf(from), belay::detail::PipeOf(to), id});
}

/// `config` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
  belay::detail::SetCrossCoreFlag(config >> 4 & 3, pipe, config >> 8 & 15);
}

inline void wait_flag_dev(int64_t flag) { AscendC::CrossCoreWaitFlag(flag); }
inline void set_ffts_base_addr(uint64_t config) { AscendC::SetSyncBaseAddr(config); }
