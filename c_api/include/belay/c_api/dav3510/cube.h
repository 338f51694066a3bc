// The cube unit of dav-3510, its loads and its fixpipe. docs/dav3510.md gives the layouts.
#pragma once

#include "belay/c_api/cube.h"
#include "belay/c_api/dav3510/detail/library.h"

#define BELAY_C_ALL_OPERANDS(X, ...) \
  BELAY_C_OPERANDS(X, __VA_ARGS__)   \
  BELAY_C_16_BITS(X, __VA_ARGS__) BELAY_C_BYTE_FLOATS(X, __VA_ARGS__) BELAY_C_BOTH_FP4(X, __VA_ARGS__)

/// A rectangle of fractals: m counts 16 rows and k counts blocks. The strides are in fractals, along k.
#define BELAY_C_RECTANGLE_LOAD(name, to, transposes, T)                                                             \
  BELAY_C_CALL_AND_SYNC(                                                                                            \
      Cube, name,                                                                                                   \
      (T * dst, const T* src, uint16_t m_start_position, uint16_t k_start_position, uint8_t m_step, uint8_t k_step, \
       int16_t src_stride, uint16_t dst_stride),                                                                    \
      const belay_rectangle shape = {m_start_position, k_start_position, m_step, k_step, src_stride, dst_stride};   \
      belay_load_rectangle(BELAY_##T, to, dst, BELAY_L1, src, shape, transposes, 0))
BELAY_C_ALL_OPERANDS(BELAY_C_RECTANGLE_LOAD, asc_copy_l12l0a, BELAY_L0A, false)
BELAY_C_ALL_OPERANDS(BELAY_C_RECTANGLE_LOAD, asc_copy_l12l0b, BELAY_L0B, false)
BELAY_C_ALL_OPERANDS(BELAY_C_RECTANGLE_LOAD, asc_copy_l12l0a_transpose, BELAY_L0A, true)
BELAY_C_ALL_OPERANDS(BELAY_C_RECTANGLE_LOAD, asc_copy_l12l0b_transpose, BELAY_L0B, true)

/// The fractals of the source adjoin. No call sets another stride for them.
BELAY_C_CALL_AND_SYNC(Cube, asc_copy_gm2l1,
                      (void* dst, const void* src, uint32_t m_start_position, uint32_t k_start_position,
                       uint16_t dst_stride, uint16_t m_step, uint16_t k_step, uint8_t decomp_mode,
                       uint8_t l2_cache_ctl),

                      belay_require_zero("decomp_mode", decomp_mode);
                      const belay_rectangle shape = {m_start_position, k_start_position, m_step, k_step, m_step,
                                                     dst_stride};
                      belay_load_rectangle(BELAY_uint8_t, BELAY_L1, dst, BELAY_GM, src, shape, false, l2_cache_ctl))

/// Everything counts fractals.
#define BELAY_C_SQUARES_LOAD(name, T)                                                                        \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                          \
                        (T * dst, const T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride,      \
                         uint16_t dst_gap, uint16_t dst_frac_gap, uint16_t src_frac_gap),                    \
                        belay_transpose_fractals(BELAY_##T, dst, src, index_id, repeat, src_stride, dst_gap, \
                                                 dst_frac_gap, src_frac_gap))
BELAY_C_ALL_OPERANDS(BELAY_C_SQUARES_LOAD, asc_copy_l12l0b_trans)

BELAY_C_16_BITS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0a, BELAY_L0A)
BELAY_C_BYTE_FLOATS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0a, BELAY_L0A)
BELAY_C_8_BITS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0b, BELAY_L0B)
BELAY_C_16_BITS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0b, BELAY_L0B)
BELAY_C_BYTE_FLOATS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0b, BELAY_L0B)

BELAY_C_INLINE void asc_set_l3d_rpt_b(uint64_t config) { belay_set_for_cube(BELAY_RIGHT_IMAGE_REPEAT, config); }
BELAY_C_INLINE void asc_set_l12l0_padding_val(uint64_t config) {
  belay_require_zero("the mode of padding", config >> 32);
  belay_set(BELAY_IMAGE_PADDING, config);
}

/// `dst` is a sixteenth of the operand's address. The rest counts blocks: x is down the rows, and y along k.
#define BELAY_C_SCALE_LOAD(name, operand)                                                               \
  BELAY_C_CALL_AND_SYNC(                                                                                \
      Cube, name,                                                                                       \
      (uint64_t dst, const fp8_e8m0_t* src, uint16_t x_start_pos, uint16_t y_start_pos, uint8_t x_step, \
       uint8_t y_step, uint16_t src_stride, uint16_t dst_stride),                                       \
      const belay_rectangle shape = {y_start_pos, x_start_pos, y_step, x_step, src_stride, dst_stride}; \
      belay_load_scales(operand, dst, src, shape))
BELAY_C_SCALE_LOAD(asc_copy_l12l0a_mx, BELAY_L0A)
BELAY_C_SCALE_LOAD(asc_copy_l12l0b_mx, BELAY_L0B)

#define BELAY_C_SMALL_MMAD(name, is_scaled, A, B)                                                                 \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                               \
                        (float* c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, \
                         bool disable_gemv, bool c_matrix_source, bool c_matrix_init_val),                        \
                        belay_multiply_small_floats(BELAY_##A, BELAY_##B, is_scaled, c, a, b, m, k, n, unit_flag, \
                                                    disable_gemv, c_matrix_source, c_matrix_init_val))
BELAY_C_SMALL_MMAD(asc_mmad, false, hifloat8_t, hifloat8_t)
BELAY_C_BOTH_FP8(BELAY_C_SMALL_MMAD, asc_mmad, false, fp8_e4m3fn_t)
BELAY_C_BOTH_FP8(BELAY_C_SMALL_MMAD, asc_mmad, false, fp8_e5m2_t)
BELAY_C_BOTH_FP8(BELAY_C_SMALL_MMAD, asc_mmad_mx, true, fp8_e4m3fn_t)
BELAY_C_BOTH_FP8(BELAY_C_SMALL_MMAD, asc_mmad_mx, true, fp8_e5m2_t)
BELAY_C_BOTH_FP4(BELAY_C_SMALL_MMAD, asc_mmad_mx, true, fp4x2_e2m1_t)
BELAY_C_BOTH_FP4(BELAY_C_SMALL_MMAD, asc_mmad_mx, true, fp4x2_e1m2_t)

/// Whether the bits of two fp8_e4m3fn_t operands are taken as hifloat8_t.
BELAY_C_INLINE void asc_enable_hif8(void) { belay_set_for_cube(BELAY_HIFLOAT_MODE, true); }
BELAY_C_INLINE void asc_enable_fp8(void) { belay_set_for_cube(BELAY_HIFLOAT_MODE, false); }

/// Only the first of these is supported.
// clang-format off
typedef enum QuantMode_post {
  NoConv, QS162B8_POST, VQS162B8_POST, QF162B8_POST, VQF162B8_POST, QS162S4_POST, VQS162S4_POST, QF162S4_POST,
  VQF162S4_POST, QS162S16_POST, VQS162S16_POST, QF162S16_POST, VQF162S16_POST,
} QuantMode_post;
// clang-format on

// `src_stride` is in rows, and `dst_stride` in elements. `relu_pre` is 1 for ReLU and 2 for leaky ReLU. The stages
// after quantisation, and clipping, must be off: the documentation gives no formula for them.
#define BELAY_C_RESULT(S, D) \
  D *dst, const S *src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride
#define BELAY_C_STAGES                                                                                              \
  uint8_t clip_relu_pre, uint8_t unit_flag_ctl, uint64_t quant_pre, uint8_t relu_pre, bool split_en, bool nz2nd_en, \
      uint64_t quant_post, uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op, uint8_t eltwise_antq_en,     \
      bool c0_pad_en
#define BELAY_C_RUN_FIXPIPE(to, S, D, broadcasts, ...)                                                    \
  const belay_fixpipe_call call = {to,                                                                    \
                                   BELAY_##D,                                                             \
                                   BELAY_##S,                                                             \
                                   dst,                                                                   \
                                   src,                                                                   \
                                   n_size,                                                                \
                                   m_size,                                                                \
                                   dst_stride,                                                            \
                                   src_stride,                                                            \
                                   unit_flag_ctl,                                                         \
                                   quant_pre,                                                             \
                                   relu_pre,                                                              \
                                   split_en,                                                              \
                                   nz2nd_en,                                                              \
                                   clip_relu_pre | quant_post | relu_post | clip_relu_post | eltwise_op | \
                                       eltwise_antq_en | c0_pad_en | (broadcasts),                        \
                                   __VA_ARGS__};                                                          \
  belay_run_fixpipe(&call)
#define BELAY_C_RESULT_STORE(name, to, S, D)                                                                      \
  BELAY_C_CALL_AND_SYNC(                                                                                          \
      Cube, name, (BELAY_C_RESULT(S, D), uint8_t l2_cache_ctl, BELAY_C_STAGES, bool broadcast_en, bool nz2dn_en), \
      BELAY_C_RUN_FIXPIPE(to, S, D, broadcast_en, nz2dn_en, l2_cache_ctl, 0, false))
/// In UB, `dual_dst_ctl` 1 gives each vector core half of the rows and 2 half of the columns.
#define BELAY_C_RESULT_STORES(S, D)                                                                    \
  BELAY_C_RESULT_STORE(asc_copy_l0c2gm, BELAY_GM, S, D)                                                \
  BELAY_C_RESULT_STORE(asc_copy_l0c2l1, BELAY_L1, S, D)                                                \
  BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l0c2l1, (BELAY_C_RESULT(S, D), BELAY_C_STAGES),                 \
                        BELAY_C_RUN_FIXPIPE(BELAY_L1, S, D, false, false, 0, 0, false))                \
  BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l0c2ub,                                                         \
                        (BELAY_C_RESULT(S, D), uint8_t dual_dst_ctl, bool sub_blockid, BELAY_C_STAGES, \
                         bool broadcast_en, bool nz2dn_en),                                            \
                        BELAY_C_RUN_FIXPIPE(BELAY_UB, S, D, broadcast_en, nz2dn_en, 0, dual_dst_ctl, sub_blockid))
#define BELAY_C_STORES_FROM(S)                  \
  BELAY_C_8_BITS(BELAY_C_RESULT_STORES, S)      \
  BELAY_C_BYTE_FLOATS(BELAY_C_RESULT_STORES, S) \
  BELAY_C_RESULT_STORES(S, half) BELAY_C_RESULT_STORES(S, bfloat16_t) BELAY_C_RESULT_STORES(S, S)
BELAY_C_STORES_FROM(float)
BELAY_C_STORES_FROM(int32_t)

/// The strides between the matrices are in rows of L0C and in elements.
BELAY_C_INLINE void asc_set_l0c2gm_nz2nd(uint64_t nd_num, uint64_t src_nd_stride, uint64_t dst_nd_stride) {
  belay_set_for_cube(BELAY_RESULT_BATCH, (nd_num & 0xFFFF) | (src_nd_stride & 0xFFFF) << 16 | dst_nd_stride << 32);
}
/// The top 16 bits are the rows of L0C from one row of a column-major result to the next.
BELAY_C_INLINE void asc_set_l0c2gm_channel_para(uint64_t config) {
  belay_set_for_cube(BELAY_RESULT_ROW_STRIDE, config);
}
/// The low half is the slope of leaky ReLU, a float.
BELAY_C_INLINE void asc_set_l0c2gm_relu_alpha(uint64_t config) { belay_set_for_cube(BELAY_RELU_SLOPE, config); }
BELAY_C_INLINE void asc_set_l0c2gm_lrelu_alpha(float config) {
  asc_set_l0c2gm_relu_alpha(belay_bits_of(&config, sizeof(config)));
}

BELAY_C_REFUSE(asc_set_l0c2gm_quant_post, "the fixpipe has no stage after quantisation")
