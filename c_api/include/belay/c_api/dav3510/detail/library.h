// The entry points that the calls of dav-3510 add, outside vector functions.
#pragma once

#include "belay/c_api/detail/library.h"

/// All in bytes, and strides from start to start.
typedef struct {
  uint32_t count, length;
  uint64_t src_stride, dst_stride;
} belay_bursts;

/// `to` is UB or L1. Padding is in elements. Without `pads_with_value`, what it holds is not specified.
BELAY_C_EXPORT void belay_load_bursts(belay_memory to, uint32_t element_bytes, void* dst, const void* src,
                                      belay_bursts shape, uint8_t left, uint8_t right, bool pads_with_value,
                                      uint8_t cache_mode);
BELAY_C_EXPORT void belay_store_bursts(uint32_t element_bytes, void* dst, const void* src, belay_bursts shape,
                                       uint8_t cache_mode);
/// Between L1 and the UB of a vector core, counting blocks. `sub_block` chooses that core when the cube core copies.
BELAY_C_EXPORT void belay_copy_in_block(belay_memory to, void* dst, const void* src, bool sub_block, uint16_t count,
                                        uint16_t length, uint16_t src_gap, uint16_t dst_gap);
/// `mode` is a pad_t, and the rest counts blocks.
BELAY_C_EXPORT void belay_load_blocks(int mode, void* dst, const void* src, uint32_t count, uint32_t length,
                                      uint64_t src_stride, uint32_t dst_stride);
BELAY_C_EXPORT void belay_load_matrices(uint32_t element_bytes, bool is_column_major, void* dst, const void* src,
                                        uint64_t line_bytes, uint8_t cache_mode, uint16_t rows, uint32_t columns,
                                        uint64_t matrix_bytes, bool has_small_pieces);
BELAY_C_EXPORT void belay_load_grid(uint32_t element_bytes, void* dst, const void* src, const uint32_t* sizes,
                                    uint8_t before, uint8_t after, bool pads_with_value, uint8_t cache_mode);

typedef enum { BELAY_LOOPS_TO_UB, BELAY_LOOPS_FROM_UB, BELAY_LOOPS_TO_L1 } belay_loops;
BELAY_C_EXPORT void belay_set_loop_counts(belay_loops which, uint64_t inner, uint64_t outer);
BELAY_C_EXPORT void belay_set_loop_strides(belay_loops which, bool is_outer, uint64_t src, uint64_t dst);

/// The registers of copies that no other layer sets. The strides of a grid take five places.
typedef enum {
  BELAY_GRID_STRIDES,
  BELAY_GRID_PAD_COUNTS = 5,
  BELAY_GRID_PADDING,
  BELAY_NZ_SHAPE,
  BELAY_L1_PADDING,
  BELAY_L1_LOOP_COUNTS,
  BELAY_L1_LOOP_STRIDES,  // And the next.
} belay_copy_setting;
BELAY_C_EXPORT void belay_set_for_copies(int which, uint64_t value);

typedef enum {
  BELAY_RIGHT_IMAGE_REPEAT,
  BELAY_RESULT_BATCH,
  BELAY_RESULT_ROW_STRIDE,
  BELAY_RELU_SLOPE,
  BELAY_HIFLOAT_MODE,
} belay_cube_setting;
BELAY_C_EXPORT void belay_set_for_cube(belay_cube_setting which, uint64_t value);

typedef struct {
  uint32_t inner_start, outer_start;
  uint16_t inner_count, outer_count;
  int32_t src_stride;
  uint16_t dst_stride;
} belay_rectangle;

BELAY_C_EXPORT void belay_load_rectangle(belay_type type, belay_memory to, void* dst, belay_memory from,
                                         const void* src, belay_rectangle shape, bool transposes, uint8_t cache_mode);
/// `dst` is a sixteenth of the address of the operand that the scales belong to.
BELAY_C_EXPORT void belay_load_scales(belay_memory operand, uint64_t dst, const void* src, belay_rectangle shape);
BELAY_C_EXPORT void belay_transpose_fractals(belay_type type, void* dst, const void* src, uint16_t first,
                                             uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                             uint16_t dst_fractal_gap, uint16_t src_fractal_gap);
BELAY_C_EXPORT void belay_multiply_small_floats(belay_type lhs_type, belay_type rhs_type, bool is_scaled, void* dst,
                                                const void* lhs, const void* rhs, uint16_t m, uint16_t k, uint16_t n,
                                                uint8_t unit_flag, bool disables_gemv, bool takes_bias,
                                                bool starts_from_zero);

typedef struct {
  belay_memory to;
  belay_type dst_type, src_type;
  const void *dst, *src;
  uint16_t columns, rows;
  uint32_t dst_stride;
  uint16_t src_stride;
  uint8_t unit_flag;
  uint64_t mode;
  uint8_t relu;
  bool splits, row_major;
  uint64_t later_stages;  ///< Not 0 if the call asks for any of them.
  bool column_major;
  uint8_t cache_mode, halves;
  bool sub_block;
} belay_fixpipe_call;
BELAY_C_EXPORT void belay_run_fixpipe(const belay_fixpipe_call* call);

BELAY_C_EXPORT void belay_use_mutex(bool locks, pipe_t pipe, uint8_t id, bool blocks);
BELAY_C_EXPORT void belay_drop_grid_cache(void);

// clang-format off
/// The order is that of ScalarAtomicOp.
typedef enum {
  belay_atomic_add, belay_atomic_sub, belay_atomic_max, belay_atomic_min, belay_atomic_and, belay_atomic_or,
  belay_atomic_xor, belay_atomic_exch, belay_atomic_cas, belay_atomic_inc, belay_atomic_dec,
} belay_scalar_atomic;
// clang-format on

/// `value` gets the element's old value.
BELAY_C_EXPORT void belay_apply_atomically(belay_scalar_atomic op, belay_type type, void* element, void* value,
                                           const void* expected);
BELAY_C_EXPORT void belay_store_past_cache(void* element, const void* value, uint32_t bytes);
BELAY_C_EXPORT uint64_t belay_load_past_cache(const void* element, uint32_t bytes);
