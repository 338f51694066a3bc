// The compiler's own spellings of what the scalar unit does: ordering, flushing, counting bits and telling its place.
#pragma once

#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "belay/language/barrier_scopes.h"
#include "belay/language/bits.h"
#include "belay/language/pipes.h"

namespace belay::detail {

/// Kernels that ship name event IDs past the last, so the device runs through them. Belay takes their low bits.
inline Event WithKnownId(const Event& event) {
  constexpr auto kCount = int32_t{kEventIdCount};
  if (event.id < kCount || event.is_spare()) return event;
  Remark(Severity::kError, FindingKind::kBadParameter, "the event ID is %d, and must be from 0 to %d", event.id,
         kCount - 1);
  return {event.from, event.to, event.id % kCount};
}

/// Between a pipe and itself an event is a barrier.
inline void SetEventOrBarrier(const Event& event) {
  if (event.from != event.to) return Issue(SetEvent{WithKnownId(event)});
  if (event.from != Pipe::kScalar) Issue(Barrier{event.from, false});
}

inline void WaitEventOrNothing(const Event& event) {
  if (event.from != event.to) Issue(WaitEvent{WithKnownId(event)});
}

inline void SetCrossCoreFlag(uint32_t mode, pipe_t pipe, uint32_t flag) {
  if (pipe == PIPE_ALL) Issue(BarrierOf(PIPE_ALL));
  Issue(CrossCoreSet{static_cast<FlagScope>(mode), PipeOf(pipe), flag});
}

/// On a chip that couples its cores, the wait holds back only `pipe`.
inline void WaitCrossCoreFlag(uint32_t mode, pipe_t pipe, uint32_t flag) {
  if (!CurrentCore().chip().couples_cores) return Issue(CrossCoreWait{flag});
  const Pipe held = pipe != PIPE_ALL && HasPipe(CurrentCore().place.kind, PipeOf(pipe)) ? PipeOf(pipe) : Pipe::kScalar;
  Issue(CrossCoreWait{flag, static_cast<FlagScope>(mode), held});
}

/// The host's monotonic clock, counted at the rate of the chip's system counter.
BELAY_API int64_t SystemCycles() noexcept;

/// The digits of `__CCE_AICORE__`, in hexadecimal.
constexpr uint32_t CoreVersionOf(Arch arch) {
  const uint32_t digits = ArchitectureOf(arch).generation;
  return digits / 100 * 0x100 + digits / 10 % 10 * 0x10 + digits % 10;
}

}  // namespace belay::detail

/// Makes the pipe's later instructions wait for its earlier ones or, with PIPE_ALL, every pipe wait for all.
inline void pipe_barrier(pipe_t pipe) { Issue(belay::detail::BarrierOf(pipe)); }

/// Is a barrier for the scalar unit's accesses to memory. The scalar unit issues everything, so whatever follows starts
/// after its accesses to the memory in `scope`.
inline void dsb(mem_dsb_t scope) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (scope == DSB_ALL || scope == DSB_UB) pipe_barrier(PIPE_S);
}

/// Raises flag `id` (0 to 7) once pipe `from` has finished its earlier instructions. The checker reports a flag that is
/// set twice, or left set.
inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::detail::SetEventOrBarrier({belay::detail::PipeOf(from), belay::detail::PipeOf(to), id});
}

/// Holds back pipe `to` until the flag is raised, and lowers it.
inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::detail::WaitEventOrNothing({belay::detail::PipeOf(from), belay::detail::PipeOf(to), id});
}

/// Signals other cores once `pipe` has finished its earlier instructions. `config` has the mode in bits 4 and 5, and
/// the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
  belay::detail::SetCrossCoreFlag(config >> 4 & 3, pipe, config >> 8 & 15);
}

/// Waits for a flag from ffts_cross_core_sync.
inline void wait_flag_dev(int64_t flag) { Issue(belay::detail::CrossCoreWait{static_cast<uint16_t>(flag)}); }

inline void wait_flag_dev(pipe_t pipe, int64_t flag) { belay::detail::WaitCrossCoreFlag(0, pipe, flag); }

/// These raise and wait for a flag between a cube core and one of its vector cores. Only dav-3510 has them.
///@{
inline void set_intra_block(pipe_t pipe, uint64_t flag) { belay::detail::SetCrossCoreFlag(4, pipe, flag); }
inline void wait_intra_block(pipe_t pipe, uint64_t flag) { belay::detail::WaitCrossCoreFlag(4, pipe, flag); }
///@}
/// These lock and unlock a mutex for a pipe. Only dav-3510 has them.
///@{
inline void get_buf(pipe_t pipe, uint8_t id, bool mode) {
  Issue(belay::detail::MutexStep{true, belay::detail::PipeOf(pipe), id, /*blocks=*/!mode});
}
inline void rls_buf(pipe_t pipe, uint8_t id, bool /*mode*/) {
  Issue(belay::detail::MutexStep{false, belay::detail::PipeOf(pipe), id});
}
///@}

/// Takes the address of the counters between cores. The counters are part of the simulated chip, so nothing is kept at
/// this address.
inline void set_ffts_base_addr(uint64_t config) { belay::detail::CurrentCore().written.sync_base = config; }

/// Writes back and drops the data cache's line at `dst`, or every line.
inline void dcci(const volatile void* dst, uint64_t entire, uint64_t type = CACHELINE_ALL) {
  if (type != CACHELINE_UB) Issue(belay::detail::CacheFlush{const_cast<const void*>(dst), entire != SINGLE_CACHE_LINE});
}

/// Is dcci.
inline void __builtin_cce_dcci(const volatile void* dst, uint64_t entire, uint64_t type) { dcci(dst, entire, type); }

/// Gives the index of this core's block, which in a mixed kernel several cores share.
inline int64_t get_block_idx() { return belay::detail::CurrentCore().place.block; }
/// Gives the number of blocks in the launch.
inline int64_t get_block_num() { return belay::detail::CurrentCore().place.block_count; }
/// These give this core's index among its block's cores of the same kind, and their number.
///@{
inline int64_t get_subblockid() { return belay::detail::CurrentCore().place.sub_block; }
inline int64_t get_subblockdim() { return belay::detail::CurrentCore().place.cores_per_block(); }
///@}

/// Counts the zero bits above the highest one.
inline int64_t clz(uint64_t value) { return belay_leading_zeros(value); }
/// These count the ones, and the zeros.
///@{
inline int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }
inline int64_t bcnt0(uint64_t value) { return bcnt1(~value); }
///@}
/// These give the position of the lowest 1, and of the lowest 0, or -1 if there is none.
///@{
inline int64_t sff1(uint64_t value) { return belay_lowest_one(value); }
inline int64_t sff0(uint64_t value) { return sff1(~value); }
///@}
/// Counts the bits after the sign that repeat it, or gives -1 if all do.
inline int64_t sflbits(int64_t value) { return belay_sign_repeats(value); }
/// These set and clear one bit, counted modulo 64.
///@{
inline uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << (bit & 63); }
inline uint64_t sbitset0(uint64_t value, int64_t bit) { return ~sbitset1(~value, bit); }
///@}
