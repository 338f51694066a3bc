// Ordering. Calls of the C API take pointers, so the compiler's auto-sync orders none of them.
#pragma once

#include "belay/c_api/detail/library.h"
#include "belay/language/barrier_scopes.h"

/// Raises flag `id` (0 to 7) once `pipe` has finished its earlier instructions. Each needs one asc_sync_wait.
BELAY_C_INLINE void asc_sync_notify(pipe_t pipe, pipe_t tpipe, int32_t id) { belay_set_flag(pipe, tpipe, id); }
/// Holds back `tpipe` until the flag is raised, and lowers it.
BELAY_C_INLINE void asc_sync_wait(pipe_t pipe, pipe_t tpipe, int32_t id) { belay_wait_flag(pipe, tpipe, id); }

BELAY_C_INLINE void asc_sync_pipe(pipe_t pipe) { belay_barrier(pipe); }
BELAY_C_INLINE void asc_sync(void) { belay_barrier(PIPE_ALL); }
BELAY_C_INLINE void asc_sync_vec(void) { belay_barrier(PIPE_ALL); }

/// Makes the vector unit and both copy pipes wait for one of those.
#define BELAY_C_SYNC_COPIES(name, pipe, other) \
  BELAY_C_INLINE void name(int id) {           \
    belay_set_flag(pipe, other, id);           \
    belay_set_flag(pipe, PIPE_V, id);          \
    belay_wait_flag(pipe, other, id);          \
    belay_wait_flag(pipe, PIPE_V, id);         \
    belay_barrier(pipe);                       \
  }
BELAY_C_SYNC_COPIES(asc_sync_mte2, PIPE_MTE2, PIPE_MTE3)
BELAY_C_SYNC_COPIES(asc_sync_mte3, PIPE_MTE3, PIPE_MTE2)

BELAY_C_INLINE void asc_sync_data_barrier(enum mem_dsb_t scope) { belay_data_barrier(scope); }

/// On dav-2201 a wait holds back the whole core, whichever pipe it names.
#define BELAY_C_SYNC_CORES(group, mode)                                         \
  BELAY_C_INLINE void asc_sync_##group##_arrive(pipe_t pipe, int64_t flag_id) { \
    belay_signal_cores(mode, pipe, flag_id & 15);                               \
  }                                                                             \
  BELAY_C_INLINE void asc_sync_##group##_wait(pipe_t pipe, int64_t flag_id) {   \
    belay_wait_for_cores(mode, pipe, flag_id & 15);                             \
  }
BELAY_C_SYNC_CORES(inter, 0)     // All cores of one kind.
BELAY_C_SYNC_CORES(subblock, 1)  // The vector cores of a block.
BELAY_C_SYNC_CORES(block, 2)     // A cube core and its vector cores.

// These write back and drop one line of the scalar unit's cache of global memory, or all lines.
BELAY_C_INLINE void asc_dcci_single(const void* dst) { belay_flush_cache(dst, false); }
BELAY_C_INLINE void asc_dcci_entire_all(void) { belay_flush_cache(0, true); }
BELAY_C_INLINE void asc_dcci_entire_out(void) { belay_flush_cache(0, true); }
BELAY_C_INLINE void asc_dcci_entire_atomic(void) { belay_flush_cache(0, true); }

// The scalar unit reads UB directly here, and prefetching changes no result and is finished at once.
BELAY_C_INLINE void asc_ub_dcci_single(const void* dst) { (void)dst; }
BELAY_C_INLINE void asc_dcci_entire_ub(void) {}
BELAY_C_INLINE void asc_datacache_preload(const uint64_t* address, int64_t offset) {
  __builtin_prefetch((const char*)address + offset);
}
BELAY_C_INLINE void asc_icache_preload(const void* addr, int64_t prefetch_len) { (void)addr, (void)prefetch_len; }
BELAY_C_INLINE int64_t asc_get_icache_preload_status(void) { return 0; }
