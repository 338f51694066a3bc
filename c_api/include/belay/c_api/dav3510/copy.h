// The copies of dav-3510. Lengths and strides are in bytes, from start to start, unless a comment says otherwise.
#pragma once

#include "belay/c_api/copy.h"
#include "belay/c_api/dav3510/detail/library.h"

/// From NOTALLOC on, the data takes no line of L2. That changes only the profiler's estimate.
#ifdef __cplusplus
// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP };
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_CLEAN = 4 };
// clang-format on
#define BELAY_C_CACHE_MODES(X, Mode, ...) X(uint8_t, __VA_ARGS__) X(Mode, __VA_ARGS__)
#else
#define BELAY_C_CACHE_MODES(X, Mode, ...) X(uint8_t, __VA_ARGS__)
#endif

static inline belay_bursts belay_bursts_of(uint32_t count, uint32_t length, uint64_t src_stride, uint64_t dst_stride) {
  const belay_bursts shape = {count, length, src_stride, dst_stride};
  return shape;
}
#define BELAY_C_SHAPE belay_bursts_of(n_burst, len_burst, src_stride, dst_stride)

BELAY_C_SIZED_COPY(Vector, asc_copy_gm2ub, BELAY_GM, BELAY_UB)
BELAY_C_SIZED_COPY(Vector, asc_copy_ub2gm, BELAY_UB, BELAY_GM)
BELAY_C_CALL_AND_SYNC(Vector, asc_copy_gm2ub,
                      (void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_stride,
                       uint16_t dst_stride),
                      belay_load_bursts(BELAY_UB, 1, dst, src, BELAY_C_SHAPE, 0, 0, false, 0))
BELAY_C_CALL_AND_SYNC(Vector, asc_copy_ub2gm,
                      (void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t dst_stride,
                       uint16_t src_stride),
                      belay_store_bursts(1, dst, src, BELAY_C_SHAPE, 0))

/// Padding is in elements.
#define BELAY_C_BURST_LOAD(Mode, Kind, name, to, T)                                                                    \
  BELAY_C_CALL_AND_SYNC(Kind, name,                                                                                    \
                        (T * dst, const T* src, uint32_t n_burst, uint32_t len_burst, uint8_t left_padding_num,        \
                         uint8_t right_padding_num, bool enable_constant_pad, Mode l2_cache_mode, uint64_t src_stride, \
                         uint32_t dst_stride),                                                                         \
                        belay_load_bursts(to, sizeof(T), dst, src, BELAY_C_SHAPE, left_padding_num, right_padding_num, \
                                          enable_constant_pad, (uint8_t)l2_cache_mode))
#define BELAY_C_BURST_STORE(Mode, name, T)                                                                \
  BELAY_C_CALL_AND_SYNC(Vector, name,                                                                     \
                        (T * dst, const T* src, uint16_t n_burst, uint32_t len_burst, Mode l2_cache_mode, \
                         uint64_t dst_stride, uint32_t src_stride),                                       \
                        belay_store_bursts(sizeof(T), dst, src, BELAY_C_SHAPE, (uint8_t)l2_cache_mode))
#define BELAY_C_EXACT_COPIES(load, store, T)                                                            \
  BELAY_C_CACHE_MODES(BELAY_C_BURST_LOAD, asc_load_l2_cache_mode, Vector, load, BELAY_UB, T)            \
  BELAY_C_CACHE_MODES(BELAY_C_BURST_STORE, asc_store_l2_cache_mode, store, T)                           \
  BELAY_C_CALL_AND_SYNC(                                                                                \
      Vector, load, (T * dst, const T* src, uint32_t size),                                             \
      belay_load_bursts(BELAY_UB, sizeof(T), dst, src, belay_bursts_of(1, size, 0, 0), 0, 0, false, 0)) \
  BELAY_C_CALL_AND_SYNC(Vector, store, (T * dst, const T* src, uint32_t size),                          \
                        belay_store_bursts(sizeof(T), dst, src, belay_bursts_of(1, size, 0, 0), 0))
BELAY_C_COPIED_ELEMENTS(BELAY_C_EXACT_COPIES, asc_copy_gm2ub_align, asc_copy_ub2gm_align)
BELAY_C_EXACT_COPIES(asc_copy_gm2ub_align, asc_copy_ub2gm_align, int64_t)
BELAY_C_EXACT_COPIES(asc_copy_gm2ub_align, asc_copy_ub2gm_align, uint64_t)
BELAY_C_COPIED_ELEMENTS(BELAY_C_BURST_LOAD, uint8_t, Cube, asc_copy_gm2l1_align, BELAY_L1)

BELAY_C_BYTE_FLOATS(BELAY_C_SET_PADDING, asc_set_copy_pad_val)
BELAY_C_INLINE void asc_set_gm2ub_pad(uint32_t pad_val) { belay_set(BELAY_COPY_PADDING, pad_val); }
BELAY_C_INLINE void asc_set_gm2l1_pad(uint32_t pad_val) { belay_set_for_copies(BELAY_L1_PADDING, pad_val); }

/// Two loops, the first within the second, repeat each later copy of bursts on that path.
#define BELAY_C_LOOPS(path, which)                                                              \
  BELAY_C_INLINE void asc_set_##path##_loop_size(uint64_t loop1_size, uint64_t loop2_size) {    \
    belay_set_loop_counts(which, loop1_size, loop2_size);                                       \
  }                                                                                             \
  BELAY_C_INLINE void asc_set_##path##_loop1_stride(uint64_t src_stride, uint64_t dst_stride) { \
    belay_set_loop_strides(which, false, src_stride, dst_stride);                               \
  }                                                                                             \
  BELAY_C_INLINE void asc_set_##path##_loop2_stride(uint64_t src_stride, uint64_t dst_stride) { \
    belay_set_loop_strides(which, true, src_stride, dst_stride);                                \
  }
BELAY_C_LOOPS(gm2ub, BELAY_LOOPS_TO_UB)
BELAY_C_LOOPS(ub2gm, BELAY_LOOPS_FROM_UB)
BELAY_C_LOOPS(gm2l1, BELAY_LOOPS_TO_L1)

/// Counts blocks. The modes are those of asc_copy_gm2l1_pad1 to 8, or 0 for none.
BELAY_C_CALL_AND_SYNC(Cube, asc_copy_gm2l1,
                      (void* dst, const void* src, uint32_t n_burst, uint32_t len_burst, uint8_t pad_func_mode,
                       uint64_t src_stride, uint32_t dst_stride),
                      belay_load_blocks(pad_func_mode, dst, src, n_burst, len_burst, src_stride, dst_stride))

/// From the lowest, 16 bits each: the matrices, and the blocks in dst between rows, pieces of a row and matrices.
BELAY_C_INLINE void asc_set_gm2l1_nz_para(uint64_t config) { belay_set_for_copies(BELAY_NZ_SHAPE, config); }

/// The two strides are between the rows, or columns, of the source and between its matrices.
#define BELAY_C_MATRIX_COPY(name, is_column_major, T)                                                              \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                                \
                        (T * dst, const T* src, uint64_t loop1_src_stride, uint8_t l2_cache_ctl, uint16_t n_value, \
                         uint32_t d_value, uint64_t loop4_src_stride, bool smallc0_en),                            \
                        belay_load_matrices(sizeof(T), is_column_major, dst, src, loop1_src_stride, l2_cache_ctl,  \
                                            n_value, d_value, loop4_src_stride, smallc0_en))
BELAY_C_COPIED_ELEMENTS(BELAY_C_MATRIX_COPY, asc_copy_gm2l1_nd2nz, false)
BELAY_C_COPIED_ELEMENTS(BELAY_C_MATRIX_COPY, asc_copy_gm2l1_dn2nz, true)

BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l12bt,
                      (uint64_t dst, const bfloat16_t* src, uint16_t conv_control, BELAY_C_BURSTS),
                      belay_load_bias(dst, src, conv_control != 0 ? BELAY_bfloat16_t : BELAY_float, n_burst, len_burst,
                                      src_gap, dst_gap))

// Between the cores of a block. These count blocks, and have gaps.
BELAY_C_CALL_AND_SYNC(Vector, asc_copy_ub2l1, (void* dst, const void* src, BELAY_C_BURSTS),
                      belay_copy_in_block(BELAY_L1, dst, src, false, n_burst, len_burst, src_gap, dst_gap))
BELAY_C_CALL_AND_SYNC(Vector, asc_copy_ub2l1, (void* dst, const void* src, uint32_t size),
                      belay_require_zero("size % 32", size % 32);
                      asc_copy_ub2l1(dst, src, 1, size / 32, 0, 0))
BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l12ub, (void* dst, const void* src, bool sub_blockid, BELAY_C_BURSTS),
                      belay_copy_in_block(BELAY_UB, dst, src, sub_blockid, n_burst, len_burst, src_gap, dst_gap))

// A copy of up to five dimensions, innermost first, that counts elements.
typedef union asc_ndim_pad_count_config {
  uint64_t config BELAY_C_DEFAULT(0);
  struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
} asc_ndim_pad_count_config;

#define BELAY_C_GRID_STRIDES(index)                                                                 \
  BELAY_C_INLINE void asc_set_ndim_loop##index##_stride(uint64_t dst_stride, uint64_t src_stride) { \
    belay_set_for_copies(BELAY_GRID_STRIDES + (index), src_stride << 20 | (dst_stride & 0xFFFFF));  \
  }
BELAY_C_GRID_STRIDES(0)
BELAY_C_GRID_STRIDES(1)
BELAY_C_GRID_STRIDES(2)
BELAY_C_GRID_STRIDES(3)
BELAY_C_GRID_STRIDES(4)

BELAY_C_INLINE void asc_set_ndim_pad_count(asc_ndim_pad_count_config config) {
  belay_set_for_copies(BELAY_GRID_PAD_COUNTS, config.config);
}
#define BELAY_C_SET_GRID_PADDING(name, T)                                           \
  BELAY_C_INLINE void name(T pad_value) {                                           \
    belay_set_for_copies(BELAY_GRID_PADDING, belay_bits_of(&pad_value, sizeof(T))); \
  }
BELAY_C_ELEMENTS(BELAY_C_SET_GRID_PADDING, asc_set_ndim_pad_value)

/// Without `padding_mode`, the nearest element pads.
#define BELAY_C_GRID_COPY(name, T)                                                                                  \
  BELAY_C_CALL_AND_SYNC(                                                                                            \
      Vector, name,                                                                                                 \
      (T * dst, const T* src, uint32_t loop0_size, uint32_t loop1_size, uint32_t loop2_size, uint32_t loop3_size,   \
       uint32_t loop4_size, uint8_t loop0_lp_count, uint8_t loop0_rp_count, bool padding_mode, uint8_t cache_mode), \
      const uint32_t sizes[] = {loop0_size, loop1_size, loop2_size, loop3_size, loop4_size};                        \
      belay_load_grid(sizeof(T), dst, src, sizes, loop0_lp_count, loop0_rp_count, padding_mode, cache_mode))
BELAY_C_COPIED_ELEMENTS(BELAY_C_GRID_COPY, asc_ndim_copy_gm2ub)
BELAY_C_BOTH_FP4(BELAY_C_GRID_COPY, asc_ndim_copy_gm2ub)

/// Drops the cache of that copy. Here it always reads memory itself.
BELAY_C_INLINE void asc_ndim_copy_dci(void) {}
