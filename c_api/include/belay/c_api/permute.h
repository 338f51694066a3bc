// Vector calls that move elements to other places. Offsets are in bytes.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/vector_forms.h"

enum { ASC_C_API_DATABLOCK_NUM = 8, ASC_C_API_ONE_DATABLOCK_SIZE = 32, ASC_C_API_MRGSORT_ELEMENT_LEN = 4 };

#define BELAY_C_GATHER(name, T)                                                                                 \
  BELAY_C_CALL_AND_SYNC(Vector, name, (T * dst, const T* src, const uint32_t* src_offset, uint32_t count),      \
                        BELAY_C_COUNTED((belay_gather, BELAY_##T, BELAY_##T, dst, src, src_offset, 0), count))  \
  BELAY_C_CALL(Vector, name,                                                                                    \
               (T * dst, const T* src, const uint32_t* src_offset, uint16_t dst_repeat_stride, uint8_t repeat), \
               BELAY_C_REPEATED((belay_gather, BELAY_##T, BELAY_##T, dst, src, src_offset, 0), repeat, 1, 0, 0, \
                                dst_repeat_stride, 0, 0))
BELAY_C_LANES(BELAY_C_GATHER, asc_gather)

#define BELAY_C_WORD_CALLS(unused, T)                                                                   \
  BELAY_C_CALL_AND_SYNC(                                                                                \
      Vector, asc_brcb,                                                                                 \
      (T * dst, const T* src, uint16_t dst_block_stride, uint16_t dst_repeat_stride, uint8_t repeat),   \
      belay_broadcast_blocks(BELAY_##T, dst, src, dst_block_stride, dst_repeat_stride, repeat))         \
  BELAY_C_CALL_AND_SYNC(Vector, asc_gather_datablock,                                                   \
                        (T * dst, const T* src, const uint32_t* src_offset, uint16_t dst_repeat_stride, \
                         uint8_t dst_block_stride, uint8_t repeat),                                     \
                        belay_gather_blocks(dst, src, src_offset, dst_repeat_stride, dst_block_stride, repeat))
BELAY_C_WORDS(BELAY_C_WORD_CALLS, )

/// These pack the elements of src0 whose bit in src1 is set, so dst has no strides. A `pattern_mode` other than 0 takes
/// the place of src1: 1 and 2 keep one of every two elements, 3 to 6 one of every four, and 7 all.
#define BELAY_C_COMPRESSIONS(unused, T)                                                                                \
  BELAY_C_CALL(Vector, asc_reduce,                                                                                     \
               (T * dst, const T* src0, const T* src1, uint16_t repeat, uint8_t src0_block_stride,                     \
                uint8_t pattern_mode, uint16_t src0_repeat_stride, uint8_t src1_repeat_stride),                        \
               belay_compress(BELAY_##T, dst, src0, src1, repeat, src0_block_stride, pattern_mode, src0_repeat_stride, \
                              src1_repeat_stride, true))                                                               \
  BELAY_C_CALL_AND_SYNC(Vector, asc_reduce, (T * dst, const T* src0, const T* src1, uint32_t count),                   \
                        belay_set_ctrl_bit(BELAY_COUNTER_BIT, true);                                                   \
                        belay_set_mask(0, count); asc_reduce(dst, src0, src1, 1, 1, 0, 8, 8);                          \
                        belay_set_ctrl_bit(BELAY_COUNTER_BIT, false))                                                  \
  BELAY_C_CALL(                                                                                                        \
      Vector, asc_squeeze, (T * dst, const T* src0, const T* src1, BELAY_C_THREE_STRIDES), (void)dst_block_stride;     \
      (void)dst_repeat_stride; (void)src1_block_stride; belay_compress(                                                \
          BELAY_##T, dst, src0, src1, repeat, src0_block_stride, 0, src0_repeat_stride, src1_repeat_stride, false))
BELAY_C_WORDS(BELAY_C_COMPRESSIONS, )

/// The elements that the last of those kept.
BELAY_C_INLINE int64_t asc_get_rsvd_count(void) { return (int64_t)belay_read(BELAY_READ_KEPT); }

/// A 16 by 16 matrix.
#define BELAY_C_TRANSPOSE(name, T) \
  BELAY_C_CALL_AND_SYNC(Vector, name, (T * dst, const T* src), belay_transpose(dst, src))
BELAY_C_16_BITS(BELAY_C_TRANSPOSE, asc_transpose)

#define BELAY_C_SET_ADDRESSES(name, T)                               \
  BELAY_C_CALL(Vector, name, (ub_addr8_t addr, T* const* src_array), \
               belay_set_block_addresses(addr, (const void*)src_array))
BELAY_C_ELEMENTS(BELAY_C_SET_ADDRESSES, asc_set_va_reg)

// `dst` and `src` each name the first of two address registers. A lone repeat starts one stride on.
#define BELAY_C_BLOCK_LISTS ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride, uint16_t src_stride
BELAY_C_CALL_AND_SYNC(Vector, asc_transto5hd_b8, (BELAY_C_BLOCK_LISTS, bool dst_high_half, bool src_high_half),
                      belay_transpose_blocks(8, dst, src, repeat, dst_stride, src_stride, dst_high_half, src_high_half))
BELAY_C_CALL_AND_SYNC(Vector, asc_transto5hd_b16, (BELAY_C_BLOCK_LISTS),
                      belay_transpose_blocks(16, dst, src, repeat, dst_stride, src_stride, false, false))
BELAY_C_CALL_AND_SYNC(Vector, asc_transto5hd_b32, (BELAY_C_BLOCK_LISTS),
                      belay_transpose_blocks(32, dst, src, repeat, dst_stride, src_stride, false, false))

/// These sort 8-byte records, a score and an index, in descending order.
#define BELAY_C_SORTS(unused, T)                                                                               \
  BELAY_C_CALL_AND_SYNC(Vector, asc_bitsort, (T * dst, const T* src0, const uint32_t* src1, int32_t repeat),   \
                        belay_sort_groups(BELAY_##T, dst, src0, src1, repeat))                                 \
  BELAY_C_CALL_AND_SYNC(                                                                                       \
      Vector, asc_mrgsort4,                                                                                    \
      (T * dst, T* const src[4], uint8_t repeat, uint16_t length0, uint16_t length1, uint16_t length2,         \
       uint16_t length3, bool if_exhausted_suspension, uint8_t valid_bit),                                     \
      belay_merge_lists(BELAY_##T, dst, (const void*)src, repeat,                                              \
                        length0 | (uint64_t)length1 << 16 | (uint64_t)length2 << 32 | (uint64_t)length3 << 48, \
                        if_exhausted_suspension, valid_bit))
BELAY_C_FLOATS(BELAY_C_SORTS, )

/// The records that the last merge took from each list.
BELAY_C_INLINE void asc_get_vms4_sr(uint16_t sorted_num[4]) {
  const uint64_t counts = belay_read(BELAY_READ_MERGED);
  __builtin_memcpy(sorted_num, &counts, sizeof(counts));
}
