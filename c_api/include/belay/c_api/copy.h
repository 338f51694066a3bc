// Copies. `size` is in bytes. Lengths and gaps are in 32-byte blocks unless a comment says otherwise.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/library.h"

#define BELAY_C_BURSTS uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, uint16_t dst_gap

/// `size` is rounded down to whole blocks.
#define BELAY_C_SIZED_COPY(Kind, name, from, to)                                 \
  BELAY_C_CALL_AND_SYNC(Kind, name, (void* dst, const void* src, uint32_t size), \
                        belay_copy_bytes(to, dst, from, src, size))
#define BELAY_C_BLOCK_COPY(Kind, name, from, to)                                  \
  BELAY_C_SIZED_COPY(Kind, name, from, to)                                        \
  BELAY_C_CALL_AND_SYNC(Kind, name, (void* dst, const void* src, BELAY_C_BURSTS), \
                        belay_copy_blocks(to, dst, from, src, n_burst, len_burst, src_gap, dst_gap))

#if !BELAY_HAS_BYTE_STRIDED_COPIES
BELAY_C_BLOCK_COPY(Vector, asc_copy_gm2ub, BELAY_GM, BELAY_UB)
BELAY_C_BLOCK_COPY(Vector, asc_copy_ub2gm, BELAY_UB, BELAY_GM)
#endif
BELAY_C_BLOCK_COPY(Vector, asc_copy_ub2ub, BELAY_UB, BELAY_UB)
BELAY_C_BLOCK_COPY(Cube, asc_copy_gm2l1, BELAY_GM, BELAY_L1)
BELAY_C_BLOCK_COPY(Cube, asc_copy_l12gm, BELAY_L1, BELAY_GM)
/// `len_burst` and `dst_gap` count 128 bytes, or 64 on dav-3510.
BELAY_C_BLOCK_COPY(Cube, asc_copy_l12fb, BELAY_L1, BELAY_FIXPIPE)

/// `dst` is an offset in the bias table. `len_burst` and `dst_gap` count 64 bytes, or 32 on dav-3510. `conv_control`
/// turns half into float.
BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l12bt, (uint64_t dst, const void* src, uint16_t conv_control, BELAY_C_BURSTS),
                      belay_load_bias(dst, src, conv_control != 0 ? BELAY_half : BELAY_float, n_burst, len_burst,
                                      src_gap, dst_gap))
BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l12bt, (uint64_t dst, const void* src, uint32_t size),
                      belay_copy_bytes(BELAY_BIAS, (const void*)belay_on_chip_address(dst), BELAY_L1, src, size))

/// `len_burst` and the gap in global memory are in bytes, and padding is in elements.
#define BELAY_C_EXACT_COPY(name, copy, T)                                                              \
  BELAY_C_CALL_AND_SYNC(Vector, name, (T * dst, const T* src, uint32_t size),                          \
                        copy(sizeof(T), dst, src, 1, size, 0, 0, 0, 0))                                \
  BELAY_C_CALL(Vector, name,                                                                           \
               (T * dst, const T* src, uint16_t n_burst, uint32_t len_burst, uint8_t left_padding_num, \
                uint8_t right_padding_num, uint32_t src_gap, uint32_t dst_gap),                        \
               copy(sizeof(T), dst, src, n_burst, len_burst, left_padding_num, right_padding_num, src_gap, dst_gap))
#if !BELAY_HAS_BYTE_STRIDED_COPIES
BELAY_C_ELEMENTS(BELAY_C_EXACT_COPY, asc_copy_gm2ub_align, belay_load_padded)
BELAY_C_ELEMENTS(BELAY_C_EXACT_COPY, asc_copy_ub2gm_align, belay_store_unpadded)
BELAY_C_EXACT_COPY(asc_copy_ub2gm_align, belay_store_unpadded, int64_t)
BELAY_C_EXACT_COPY(asc_copy_ub2gm_align, belay_store_unpadded, uint64_t)
BELAY_C_EXACT_COPY(asc_copy_ub2gm_align, belay_store_unpadded, double)
#endif

#define BELAY_C_SET_PADDING(name, T) \
  BELAY_C_INLINE void name(T pad_value) { belay_set(BELAY_COPY_PADDING, belay_bits_of(&pad_value, sizeof(T))); }
BELAY_C_ELEMENTS(BELAY_C_SET_PADDING, asc_set_copy_pad_val)

/// Modes 1 to 5 spread pieces of 1, 1, 2, 4 or 8 bytes over 32 (mode 1) or 16 bytes, with what asc_set_l13d_padding has
/// set between them. Modes 6 to 8 keep only the first 4, 8 or 16 bytes of each block. `len_burst` counts the source.
#define BELAY_C_RESPACED_COPY(mode)                                                                  \
  BELAY_C_CALL_AND_SYNC(Cube, asc_copy_gm2l1_pad##mode, (void* dst, const void* src, uint32_t size), \
                        belay_load_respaced(mode, dst, src, 1, size / 32, 0, 0))                     \
  BELAY_C_CALL(Cube, asc_copy_gm2l1_pad##mode, (void* dst, const void* src, BELAY_C_BURSTS),         \
               belay_load_respaced(mode, dst, src, n_burst, len_burst, src_gap, dst_gap))
BELAY_C_RESPACED_COPY(1)
BELAY_C_RESPACED_COPY(2)
BELAY_C_RESPACED_COPY(3)
BELAY_C_RESPACED_COPY(4)
BELAY_C_RESPACED_COPY(5)
BELAY_C_RESPACED_COPY(6)
BELAY_C_RESPACED_COPY(7)
BELAY_C_RESPACED_COPY(8)

/// The two strides within an NZ matrix are in blocks; all else is in elements.
#define BELAY_C_NZ_SHAPE                                                                                    \
  uint16_t nd_num, uint16_t n_value, uint16_t d_value, uint16_t src_nd_matrix_stride, uint16_t src_d_value, \
      uint16_t dst_nz_c0_stride, uint16_t dst_nz_n_stride, uint16_t dst_nz_matrix_stride
#define BELAY_C_NZ_COPY(name, T)                                                                           \
  BELAY_C_CALL_AND_SYNC(Cube, name, (T * dst, const T* src, BELAY_C_NZ_SHAPE),                             \
                        belay_load_nz(sizeof(T), dst, src, nd_num, n_value, d_value, src_nd_matrix_stride, \
                                      src_d_value, dst_nz_c0_stride, dst_nz_n_stride, dst_nz_matrix_stride))
BELAY_C_ELEMENTS(BELAY_C_NZ_COPY, asc_copy_gm2l1_nd2nz)

// Until asc_set_atomic_none, every store to global memory combines with what is there.
#define BELAY_C_ATOMIC(op, suffix, T)                        \
  BELAY_C_INLINE void asc_set_atomic_##op##_##suffix(void) { \
    belay_set_atomic_op(BELAY_ATOMIC_##op);                  \
    belay_set_atomic_type(BELAY_##T);                        \
  }
#define BELAY_C_ATOMICS(suffix, T) \
  BELAY_C_ATOMIC(add, suffix, T) BELAY_C_ATOMIC(max, suffix, T) BELAY_C_ATOMIC(min, suffix, T)
BELAY_C_ATOMICS(int8, int8_t)
BELAY_C_ATOMICS(int16, int16_t)
BELAY_C_ATOMICS(int, int32_t)
BELAY_C_ATOMICS(float16, half)
BELAY_C_ATOMICS(bfloat, bfloat16_t)
BELAY_C_ATOMICS(float, float)

BELAY_C_INLINE void asc_set_atomic_none(void) { belay_set_atomic_op(BELAY_ATOMIC_none); }

BELAY_C_REFUSE(asc_set_store_atomic_config_v1, "scalar stores are never atomic")
BELAY_C_REFUSE(asc_get_store_atomic_config, "scalar stores are never atomic")
