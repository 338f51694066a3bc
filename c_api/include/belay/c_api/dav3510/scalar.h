// What dav-3510 adds for the scalar unit: mutexes, flags within a block, atomics and conversions.
#pragma once

#include "belay/c_api/dav3510/detail/library.h"

typedef enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK } ascMutexExecuteMode;

/// Holds back `pipe` until every earlier asc_unlock of this mutex (0 to 31) has run. It does so in either mode.
#define BELAY_C_MUTEX_STEP(name, locks)                                                               \
  BELAY_C_INLINE void name(pipe_t pipe, uint8_t mutex_id) { belay_use_mutex(locks, pipe, mutex_id); } \
  BELAY_C_INLINE void name(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode) {                 \
    (void)mode;                                                                                       \
    name(pipe, mutex_id);                                                                             \
  }
BELAY_C_MUTEX_STEP(asc_lock, true)
BELAY_C_MUTEX_STEP(asc_unlock, false)

/// Between a cube core and one of its vector cores. On the cube core, the flags of the second are 16 to 31.
BELAY_C_INLINE void asc_sync_intra_arrive(pipe_t pipe, uint64_t sync_id) { belay_signal_cores(4, pipe, sync_id); }
BELAY_C_INLINE void asc_sync_intra_wait(pipe_t pipe, uint64_t sync_id) { belay_wait_for_cores(4, pipe, sync_id); }

/// Each returns the old value. `inc` wraps to 0 after `val`, and `dec` to `val` after 0.
/// The pointer is volatile so that the SIMT calls of these names are preferred where both are declared.
#define BELAY_C_SCALAR_ATOMIC(name, op, T)                          \
  BELAY_C_INLINE T name(volatile T* address, T val) {               \
    belay_apply_atomically(op, BELAY_##T, (T*)address, &val, &val); \
    return val;                                                     \
  }
#define BELAY_C_COMPARE_AND_SWAP(name, T)                                             \
  BELAY_C_INLINE T name(volatile T* address, T compare, T val) {                      \
    belay_apply_atomically(belay_atomic_cas, BELAY_##T, (T*)address, &val, &compare); \
    return val;                                                                       \
  }
#define BELAY_C_WIDE_INTEGERS(X, ...) BELAY_C_32_BITS(X, __VA_ARGS__) X(__VA_ARGS__, int64_t) X(__VA_ARGS__, uint64_t)
#define BELAY_C_WIDE_NUMBERS(X, ...) BELAY_C_WIDE_INTEGERS(X, __VA_ARGS__) X(__VA_ARGS__, float)
#define BELAY_C_WIDE_UNSIGNED(X, ...) X(__VA_ARGS__, uint32_t) X(__VA_ARGS__, uint64_t)
BELAY_C_WIDE_NUMBERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_add, belay_atomic_add)
BELAY_C_WIDE_NUMBERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_sub, belay_atomic_sub)
BELAY_C_WIDE_NUMBERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_max, belay_atomic_max)
BELAY_C_WIDE_NUMBERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_min, belay_atomic_min)
BELAY_C_WIDE_NUMBERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_exch, belay_atomic_exch)
BELAY_C_WIDE_INTEGERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_and, belay_atomic_and)
BELAY_C_WIDE_INTEGERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_or, belay_atomic_or)
BELAY_C_WIDE_INTEGERS(BELAY_C_SCALAR_ATOMIC, asc_atomic_xor, belay_atomic_xor)
BELAY_C_WIDE_UNSIGNED(BELAY_C_SCALAR_ATOMIC, asc_atomic_inc, belay_atomic_inc)
BELAY_C_WIDE_UNSIGNED(BELAY_C_SCALAR_ATOMIC, asc_atomic_dec, belay_atomic_dec)
BELAY_C_WIDE_NUMBERS(BELAY_C_COMPARE_AND_SWAP, asc_atomic_cas)

/// Writes global memory past the scalar unit's cache.
#define BELAY_C_STORE_PAST_CACHE(name, T) \
  BELAY_C_INLINE void name(T* addr, T value) { belay_store_past_cache(addr, &value, sizeof(T)); }
BELAY_C_8_BITS(BELAY_C_STORE_PAST_CACHE, asc_store_dev)
BELAY_C_16_BITS(BELAY_C_STORE_PAST_CACHE, asc_store_dev)
BELAY_C_WIDE_INTEGERS(BELAY_C_STORE_PAST_CACHE, asc_store_dev)

/// Drops every line of that cache. Here stores are already in memory, so it is a write-back too.
BELAY_C_INLINE void asc_dci(void) { belay_flush_cache(0, true); }

/// These saturate, and give 0 for NaN.
#define BELAY_C_FLOAT_TO_INT(suffix, round)                                                      \
  BELAY_C_INLINE int32_t asc_float2int32_##suffix(float value) {                                 \
    if (__builtin_isnan(value)) return 0;                                                        \
    return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : (int32_t)round(value); \
  }
BELAY_C_FLOAT_TO_INT(rd, __builtin_floorf)
BELAY_C_FLOAT_TO_INT(ru, __builtin_ceilf)
BELAY_C_FLOAT_TO_INT(rn, __builtin_rintf)
BELAY_C_FLOAT_TO_INT(rna, __builtin_roundf)

BELAY_C_REFUSE(asc_set_store_atomic_config_v2, "scalar stores are never atomic")
