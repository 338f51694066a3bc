// The instructions that order others, with C linkage.
#include "belay/c_api/dav3510/detail/library.h"
#include "belay/language/core_intrinsics.h"

void belay_barrier(pipe_t pipe) { pipe_barrier(pipe); }
void belay_data_barrier(mem_dsb_t scope) { dsb(scope); }
void belay_set_flag(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
void belay_wait_flag(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }
void belay_signal_cores(uint32_t mode, pipe_t pipe, uint32_t flag) {
  belay::detail::SetCrossCoreFlag(mode, pipe, flag);
}
void belay_wait_for_cores(uint32_t mode, pipe_t pipe, uint32_t flag) {
  belay::detail::WaitCrossCoreFlag(mode, pipe, flag);
}
void belay_use_mutex(bool locks, pipe_t pipe, uint8_t id, bool blocks) {
  (locks ? get_buf : rls_buf)(pipe, id, !blocks);
}
void belay_drop_grid_cache() {
  Issue(belay::detail::CacheFlush{.at = nullptr, .whole_cache = false, .of_grid_copies = true});
}
void belay_flush_cache(const void* at, bool whole_cache) {
  dcci(at, whole_cache ? ENTIRE_DATA_CACHE : SINGLE_CACHE_LINE);
}
