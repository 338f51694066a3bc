// System variables, and bit counting on the scalar unit.
#pragma once

#include "belay/c_api/detail/library.h"
#include "belay/language/bits.h"

/// Written `if ASC_IS_AIV { ... }`.
#ifdef __cplusplus
#define BELAY_C_IF_CUBE(test) constexpr(BELAY_C_IS_CUBE == test)
#else
#define BELAY_C_IF_CUBE(test) (BELAY_C_IS_CUBE == test)
#endif
#ifdef __DAV_CUBE__
#define BELAY_C_IS_CUBE 1
#else
#define BELAY_C_IS_CUBE 0
#endif
#define ASC_IS_AIC BELAY_C_IF_CUBE(1)
#define ASC_IS_AIV BELAY_C_IF_CUBE(0)

/// Gives the core a full mask in normal mode, and plain stores.
BELAY_C_INLINE void asc_init(void) {
  belay_set_atomic_op(BELAY_ATOMIC_none);
  belay_set_ctrl_bit(BELAY_COUNTER_BIT, false);
  belay_set_mask(UINT64_MAX, UINT64_MAX);
}

/// Gives the index of this core's block, which in a mixed kernel several cores share.
BELAY_C_INLINE int64_t asc_get_block_idx(void) { return block_idx; }
/// Gives the number of blocks in the launch.
BELAY_C_INLINE int64_t asc_get_block_num(void) { return block_num; }
/// These give this core's index among its block's cores of the same kind, and their number.
///@{
BELAY_C_INLINE int64_t asc_get_sub_block_id(void) { return (int64_t)belay_read(BELAY_READ_SUB_BLOCK); }
BELAY_C_INLINE int64_t asc_get_sub_block_num(void) { return (int64_t)belay_read(BELAY_READ_SUB_BLOCK_COUNT); }
///@}
/// Gives this core's index among the launch's cores of its kind.
BELAY_C_INLINE int64_t asc_get_core_id(void) { return (int64_t)belay_read(BELAY_READ_CORE); }

/// Gives the address of a byte offset on chip. Cast the result to a pointer into any on-chip memory. Do not mix this
/// with on-chip arrays, which start at offset 0.
BELAY_C_INLINE uint64_t asc_get_phy_buf_addr(uint64_t offset) { return belay_on_chip_address(offset); }

/// These read and write the whole control register.
///@{
BELAY_C_INLINE int64_t asc_get_ctrl(void) { return (int64_t)belay_read(BELAY_READ_CTRL); }
BELAY_C_INLINE void asc_set_ctrl(uint64_t config) { belay_set(BELAY_CTRL, config); }
///@}

#if BELAY_DECLARES_DAV2201_CALLS

/// These read and set the address of the counters between cores. The counters are part of the simulated chip, so
/// nothing is kept there.
///@{
BELAY_C_INLINE int64_t asc_get_ffts_base_addr(void) { return (int64_t)belay_read(BELAY_READ_SYNC_BASE); }
BELAY_C_INLINE void asc_set_ffts_base_addr(uint64_t config) { belay_set(BELAY_SYNC_BASE, config); }
///@}

#endif

/// Gives the host's time, which says nothing about the device's.
BELAY_C_INLINE int64_t asc_get_system_cycle(void) { return (int64_t)belay_read(BELAY_READ_CYCLES); }
/// Gives the host's time in microseconds, which says nothing about time on the device.
BELAY_C_INLINE int64_t asc_get_system_clock(void) { return asc_get_system_cycle() / 50; }
/// Gives the digits of `__CCE_AICORE__`, in hexadecimal.
BELAY_C_INLINE void asc_get_arch_ver(BELAY_C_OUT(uint32_t, core_version)) {
  BELAY_C_STORE(core_version) = (uint32_t)belay_read(BELAY_READ_VERSION);
}
/// Gives the host address of the calling code.
__attribute__((noinline)) BELAY_C_INLINE int64_t asc_get_program_counter(void) {
  return (int64_t)__builtin_return_address(0);
}

BELAY_C_REFUSE(asc_get_status, "overflows are not recorded")
BELAY_C_REFUSE(asc_get_overflow_status, "overflows are not recorded")
BELAY_C_REFUSE(asc_get_phy_stack_base, "address translation is not simulated")
BELAY_C_REFUSE(asc_get_sys_virtual_base, "address translation is not simulated")
BELAY_C_REFUSE(asc_get_smmu_tag_version, "address translation is not simulated")

/// Counts the zero bits above the highest one.
BELAY_C_INLINE int64_t asc_clz(uint64_t value) { return belay_leading_zeros(value); }
/// These count the ones, and the zeros.
///@{
BELAY_C_INLINE int64_t asc_popc(uint64_t value) { return __builtin_popcountll(value); }
BELAY_C_INLINE int64_t asc_zero_bits_cnt(uint64_t value) { return __builtin_popcountll(~value); }
///@}
/// These give the position of the lowest 1, and of the lowest 0, or -1 if there is none.
///@{
BELAY_C_INLINE int64_t asc_ffs(uint64_t value) { return belay_lowest_one(value); }
BELAY_C_INLINE int64_t asc_ffz(uint64_t value) { return belay_lowest_one(~value); }
///@}
/// Counts how many bits after the sign repeat it, or -1 if all do.
BELAY_C_INLINE int64_t asc_sflbits(int64_t value) { return belay_sign_repeats(value); }
/// These set and clear bit `idx`, counted modulo 64.
///@{
BELAY_C_INLINE uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | (uint64_t)1 << (idx & 63); }
BELAY_C_INLINE uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return ~asc_set_nthbit(~bits, idx); }
///@}
