// The library's entry points. The asc_ functions and the compiler's intrinsics are two spellings of these.
//
// A pointer on chip is a real address or the result of asc_get_phy_buf_addr. A `belay_memory` says where it should be.
#pragma once

#include "belay/c_api/detail/language.h"

/// The order is that of Memory.
typedef enum {
  BELAY_UB,
  BELAY_L1,
  BELAY_L0A,
  BELAY_L0B,
  BELAY_L0C,
  BELAY_BIAS,
  BELAY_FIXPIPE,
  BELAY_GM = 10
} belay_memory;

// clang-format off
/// The instructions that take lanes from up to two sources and a scalar.
typedef enum {
  belay_add, belay_sub, belay_mul, belay_div, belay_max, belay_min, belay_and, belay_or, belay_add_relu, belay_sub_relu,
  belay_add_scalar, belay_mul_scalar, belay_max_scalar, belay_min_scalar, belay_leakyrelu,
  belay_shiftleft, belay_shiftright, belay_shiftright_round, belay_sub_scalar,
  belay_abs, belay_relu, belay_not, belay_exp, belay_log, belay_sqrt, belay_rsqrt, belay_rcp,
  belay_fma, belay_axpy, belay_mul_add, belay_mul_add_relu, belay_duplicate, belay_copy,
  belay_lt, belay_gt, belay_eq, belay_le, belay_ge, belay_ne,
  belay_lt_scalar, belay_gt_scalar, belay_eq_scalar, belay_le_scalar, belay_ge_scalar, belay_ne_scalar,
  belay_lt_register, belay_gt_register, belay_eq_register, belay_le_register, belay_ge_register, belay_ne_register,
  belay_select, belay_select_scalar, belay_select_advancing,
  belay_cast, belay_cast_rn, belay_cast_rd, belay_cast_ru, belay_cast_rna, belay_cast_rz, belay_cast_ro,
  belay_deq_l, belay_deq_h, belay_vdeq_l, belay_vdeq_h,
  belay_pair_sum, belay_block_sum, belay_block_max, belay_block_min, belay_repeat_sum, belay_total_sum,
  belay_max_value_index, belay_max_index_value, belay_max_only_value, belay_max_only_index,
  belay_min_value_index, belay_min_index_value, belay_min_only_value, belay_min_only_index,
  belay_gather,
} belay_vector_op;
// clang-format on

typedef struct {
  belay_vector_op op;
  belay_type dst_type, src_type;
  const void *dst, *src0, *src1;
  double scalar;
} belay_vector_call;

/// In blocks, for dst, src0 and src1.
typedef struct {
  uint16_t block[3], repeat[3];
} belay_strides;

/// As on the device, it leaves `count` in the mask register, and that register in normal mode.
BELAY_C_EXPORT void belay_vector_count(const belay_vector_call* call, uint32_t count);
BELAY_C_EXPORT void belay_vector_repeat(const belay_vector_call* call, uint8_t repeats, const belay_strides* strides);

BELAY_C_EXPORT void belay_broadcast_blocks(belay_type type, void* dst, const void* src, uint16_t block_stride,
                                           uint16_t repeat_stride, uint8_t repeats);
BELAY_C_EXPORT void belay_gather_blocks(void* dst, const void* src, const uint32_t* offsets, uint16_t repeat_stride,
                                        uint8_t block_stride, uint8_t repeats);
/// With `obeys_counter`, the mask register in counter mode gives the length of a repeat.
BELAY_C_EXPORT void belay_compress(belay_type type, void* dst, const void* src, const void* pattern, uint16_t repeats,
                                   uint8_t block_stride, uint8_t fixed_pattern, uint16_t repeat_stride,
                                   uint8_t pattern_stride, bool obeys_counter);
BELAY_C_EXPORT void belay_transpose(void* dst, const void* src);
BELAY_C_EXPORT void belay_set_block_addresses(int which, const void* addresses);
BELAY_C_EXPORT void belay_transpose_blocks(uint32_t bits, int dst, int src, uint8_t repeats, uint16_t dst_stride,
                                           uint16_t src_stride, bool dst_high, bool src_high);
BELAY_C_EXPORT void belay_sort_groups(belay_type type, void* dst, const void* scores, const uint32_t* indices,
                                      int32_t groups);
/// `lists` is an array of four pointers, and `lengths` packs four 16-bit fields.
BELAY_C_EXPORT void belay_merge_lists(belay_type type, void* dst, const void* lists, uint8_t repeats, uint64_t lengths,
                                      bool stops, uint8_t valid_lists);
BELAY_C_EXPORT void belay_move_compare_mask(const void* at, bool to_register);
BELAY_C_EXPORT void belay_store_deq_table(uint64_t* table, const float* scales, const int16_t* offsets,
                                          const bool* signs);
BELAY_C_EXPORT uint64_t belay_deq_word(float scale, int16_t offset, bool is_signed);

BELAY_C_EXPORT void belay_copy_blocks(belay_memory to, const void* dst, belay_memory from, const void* src,
                                      uint16_t count, uint32_t length, uint16_t src_gap, uint16_t dst_gap);
/// Rounds `bytes` down to whole blocks.
BELAY_C_EXPORT void belay_copy_bytes(belay_memory to, const void* dst, belay_memory from, const void* src,
                                     uint32_t bytes);
BELAY_C_EXPORT void belay_load_padded(uint32_t element_bytes, void* dst, const void* src, uint16_t count,
                                      uint32_t length, uint8_t left, uint8_t right, uint32_t src_gap, uint32_t dst_gap);
BELAY_C_EXPORT void belay_store_unpadded(uint32_t element_bytes, void* dst, const void* src, uint16_t count,
                                         uint32_t length, uint8_t left, uint8_t right, uint32_t src_gap,
                                         uint32_t dst_gap);
/// `mode` is a pad_t.
BELAY_C_EXPORT void belay_load_respaced(int mode, void* dst, const void* src, uint16_t count, uint32_t length,
                                        uint16_t src_gap, uint16_t dst_gap);
BELAY_C_EXPORT void belay_load_nz(uint32_t element_bytes, void* dst, const void* src, uint16_t matrices, uint16_t rows,
                                  uint16_t columns, uint16_t src_matrix, uint16_t src_row, uint16_t dst_piece,
                                  uint16_t dst_row, uint16_t dst_matrix);
/// A `type` of 16 bits is widened to float.
BELAY_C_EXPORT void belay_load_bias(uint64_t dst, const void* src, belay_type type, uint16_t count, uint16_t length,
                                    uint16_t src_gap, uint16_t dst_gap);
BELAY_C_EXPORT void belay_load_fractals(belay_type type, belay_memory to, void* dst, belay_memory from, const void* src,
                                        uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                        bool transposes, bool descends, uint16_t fractal_gap);
BELAY_C_EXPORT void belay_load_sparse(void* dst, const void* src, const void* positions, uint16_t first,
                                      uint8_t fractals);
BELAY_C_EXPORT void belay_load_image(belay_type type, belay_memory to, void* dst, const void* src, uint16_t columns,
                                     uint16_t rows, uint16_t first_column, uint16_t first_row, uint8_t stride_w,
                                     uint8_t stride_h, uint16_t filter_w, uint16_t filter_h, uint8_t dilation_w,
                                     uint8_t dilation_h, bool transposes, bool right_map, uint16_t channels);
/// `crop` holds the fields of ImageCrop in order.
BELAY_C_EXPORT void belay_preprocess_image(belay_type type, void* dst, const uint16_t crop[9]);
BELAY_C_EXPORT void belay_fill(belay_memory to, void* dst, uint64_t shape, uint32_t value, uint32_t value_bits);
BELAY_C_EXPORT void belay_multiply(belay_type type, void* dst, const void* lhs, const void* rhs, uint64_t bias,
                                   uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
                                   bool takes_bias, bool starts_from_zero, bool is_sparse);
BELAY_C_EXPORT void belay_store_product(belay_type dst_type, belay_memory to, void* dst, belay_type src_type,
                                        const void* src, uint16_t columns, uint16_t rows, uint32_t dst_stride,
                                        uint16_t src_stride, uint8_t unit_flag, uint64_t mode, uint8_t relu,
                                        bool splits, bool row_major);

/// The special registers, in the hardware's own packing.
typedef enum {
  BELAY_CTRL,
  BELAY_DEQ_SCALE,
  BELAY_COPY_PADDING,
  BELAY_LEFT_FEATURE_MAP,
  BELAY_RIGHT_FEATURE_MAP,
  BELAY_IMAGE_PADDING,
  BELAY_IMAGE_BOUNDARY,
  BELAY_IMAGE_REPEAT,
  BELAY_FIXPIPE_BATCH,
  BELAY_FIXPIPE_SCALE,
  BELAY_FIXPIPE_CONFIG,
  BELAY_SYNC_BASE,
  BELAY_STORE_ATOMIC,
} belay_setting;

typedef enum {
  BELAY_READ_CTRL,
  BELAY_READ_FIXPIPE_CONFIG,
  BELAY_READ_SYNC_BASE,
  BELAY_READ_STORE_ATOMIC,
  BELAY_READ_SUM,
  BELAY_READ_EXTREME,
  BELAY_READ_KEPT,
  BELAY_READ_MERGED,
  BELAY_READ_CORE,
  BELAY_READ_SUB_BLOCK,
  BELAY_READ_SUB_BLOCK_COUNT,
  BELAY_READ_CYCLES,
  BELAY_READ_VERSION,
} belay_reading;

/// The bits of CTRL.
enum {
  BELAY_HF32_BIT = 46,
  BELAY_HF32_TIES_BIT = 47,
  BELAY_KEEPS_INF_BIT = 48,
  BELAY_ROWS_FIRST_BIT = 51,
  BELAY_CLAMPS_INTEGERS_BIT = 53,
  BELAY_COUNTER_BIT = 56,
  BELAY_WRAPS_CASTS_BIT = 59
};

typedef enum { BELAY_ATOMIC_none, BELAY_ATOMIC_add, BELAY_ATOMIC_max, BELAY_ATOMIC_min } belay_atomic_op;

BELAY_C_EXPORT void belay_set(belay_setting which, uint64_t value);
BELAY_C_EXPORT uint64_t belay_read(belay_reading which);
BELAY_C_EXPORT void belay_set_ctrl_bit(int bit, bool value);
BELAY_C_EXPORT void belay_set_mask(uint64_t high, uint64_t low);
BELAY_C_EXPORT void belay_set_atomic_op(belay_atomic_op op);
BELAY_C_EXPORT void belay_set_atomic_type(belay_type type);
BELAY_C_EXPORT uint64_t belay_on_chip_address(uint64_t offset);
/// Stops the launch unless a parameter that has no simulated effect is 0.
BELAY_C_EXPORT void belay_require_zero(const char* name, uint64_t value);

BELAY_C_EXPORT void belay_set_flag(pipe_t from, pipe_t to, int32_t id);
BELAY_C_EXPORT void belay_wait_flag(pipe_t from, pipe_t to, int32_t id);
BELAY_C_EXPORT void belay_signal_cores(uint32_t mode, pipe_t pipe, uint32_t flag);
BELAY_C_EXPORT void belay_wait_for_cores(uint32_t mode, pipe_t pipe, uint32_t flag);
BELAY_C_EXPORT void belay_flush_cache(const void* at, bool whole_cache);

static inline uint32_t belay_bits_of(const void* value, size_t bytes) {
  uint32_t bits = 0;
  __builtin_memcpy(&bits, value, bytes);
  return bits;
}
