// Reductions. `dst_repeat_stride` counts the results of a repeat.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/vector_forms.h"

typedef Order_t order_t;

BELAY_C_FLOATS(BELAY_C_REDUCTION, pair_reduce_sum, belay_pair_sum)
BELAY_C_FLOATS(BELAY_C_REDUCTION, datablock_reduce_sum, belay_block_sum)
BELAY_C_FLOATS(BELAY_C_REDUCTION, datablock_reduce_max, belay_block_max)
BELAY_C_FLOATS(BELAY_C_REDUCTION, datablock_reduce_min, belay_block_min)
BELAY_C_FLOATS(BELAY_C_REDUCTION, repeat_reduce_sum, belay_repeat_sum)

#define BELAY_C_EXTREMES(layout)                                                    \
  BELAY_C_FLOATS(BELAY_C_REDUCTION, repeat_reduce_max_##layout, belay_max_##layout) \
  BELAY_C_FLOATS(BELAY_C_REDUCTION, repeat_reduce_min_##layout, belay_min_##layout)
BELAY_C_EXTREMES(value_index)
BELAY_C_EXTREMES(index_value)
BELAY_C_EXTREMES(only_value)
BELAY_C_EXTREMES(only_index)

/// The extreme over all repeats of the last such reduction, and its index.
#define BELAY_C_GET_EXTREME(name, T)                                            \
  BELAY_C_INLINE void name(BELAY_C_OUT(T, val), BELAY_C_OUT(uint32_t, index)) { \
    const uint64_t bits = belay_read(BELAY_READ_EXTREME);                       \
    __builtin_memcpy(&BELAY_C_STORE(val), &bits, sizeof(T));                    \
    BELAY_C_STORE(index) = (uint32_t)(bits >> 32);                              \
  }
BELAY_C_FLOATS(BELAY_C_GET_EXTREME, asc_get_reduce_max_cnt)
BELAY_C_FLOATS(BELAY_C_GET_EXTREME, asc_get_reduce_min_cnt)

/// The bits of the last total.
BELAY_C_INLINE int64_t asc_get_acc_val(void) { return (int64_t)belay_read(BELAY_READ_SUM); }
