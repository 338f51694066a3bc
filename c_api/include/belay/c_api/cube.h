// The cube unit, its loads and the fixpipe. docs/cube.md gives the layouts.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/library.h"

/// Counts blocks in L1, and fractals in L0A and L0B. In C these unions need an initialiser.
typedef union asc_fill_value_config {
  uint64_t config BELAY_C_DEFAULT(0);
  struct {
    uint64_t repeat : 15, : 1, blk_num : 15, : 1, dst_gap : 15;
  };
} asc_fill_value_config;

typedef union asc_load3d_v2_config {
  uint64_t config BELAY_C_DEFAULT(1 << 16);
  struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1;
  };
} asc_load3d_v2_config;

typedef union asc_l13d_fmatrix_config {
  uint64_t config BELAY_C_DEFAULT(0);
  struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
} asc_l13d_fmatrix_config;

#define BELAY_C_CUBE_ELEMENTS(X, ...) \
  BELAY_C_8_BITS(X, __VA_ARGS__)      \
  BELAY_C_32_BITS(X, __VA_ARGS__) BELAY_C_FLOATS(X, __VA_ARGS__) X(__VA_ARGS__, bfloat16_t)
#define BELAY_C_OPERANDS(X, ...) BELAY_C_CUBE_ELEMENTS(X, __VA_ARGS__) X(__VA_ARGS__, int4b_t)

/// Counts fractals. With typed pointers, asc_copy_gm2l1 with four numbers is this call, not the copy of blocks.
#define BELAY_C_FRACTAL_LOAD(name, from, to, T)                                                             \
  BELAY_C_CALL_AND_SYNC(                                                                                    \
      Cube, name,                                                                                           \
      (T * dst, const T* src, uint16_t start_index, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap), \
      belay_load_fractals(BELAY_##T, to, dst, from, src, start_index, repeat, src_stride, dst_gap, false, false, 0))
BELAY_C_CUBE_ELEMENTS(BELAY_C_FRACTAL_LOAD, asc_copy_gm2l1, BELAY_GM, BELAY_L1)
BELAY_C_OPERANDS(BELAY_C_FRACTAL_LOAD, asc_copy_gm2l0a, BELAY_GM, BELAY_L0A)
BELAY_C_OPERANDS(BELAY_C_FRACTAL_LOAD, asc_copy_gm2l0b, BELAY_GM, BELAY_L0B)
BELAY_C_OPERANDS(BELAY_C_FRACTAL_LOAD, asc_copy_l12l0a, BELAY_L1, BELAY_L0A)
BELAY_C_OPERANDS(BELAY_C_FRACTAL_LOAD, asc_copy_l12l0b, BELAY_L1, BELAY_L0B)

/// The source counts squares of one or two fractals.
#define BELAY_C_TRANSPOSING_LOAD(name, to, T)                                                                         \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                                   \
                        (T * dst, const T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride,               \
                         uint16_t dst_gap, bool enable_addr_decrement, uint16_t dst_frac_gap),                        \
                        belay_load_fractals(BELAY_##T, to, dst, BELAY_L1, src, index_id, repeat, src_stride, dst_gap, \
                                            true, enable_addr_decrement, dst_frac_gap))
#if !BELAY_HAS_RECTANGLE_LOADS
BELAY_C_CUBE_ELEMENTS(BELAY_C_TRANSPOSING_LOAD, asc_copy_l12l0a_trans, BELAY_L0A)
BELAY_C_CUBE_ELEMENTS(BELAY_C_TRANSPOSING_LOAD, asc_copy_l12l0b_trans, BELAY_L0B)
#endif

/// Unfolds the image that the asc_set_l13d_ calls describe.
#define BELAY_C_IMAGE_LOAD(name, to, T)                                                                                \
  BELAY_C_CALL_AND_SYNC(                                                                                               \
      Cube, name,                                                                                                      \
      (T * dst, const T* src, uint16_t k_extension, uint16_t m_extension, uint16_t k_start_pt, uint16_t m_start_pt,    \
       uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, \
       bool filter_size_w, bool filter_size_h, bool transpose, bool f_matrix_ctrl, uint16_t channel_size),             \
      belay_load_image(BELAY_##T, to, dst, src, k_extension, m_extension, k_start_pt, m_start_pt, stride_w, stride_h,  \
                       filter_w + 256 * filter_size_w, filter_h + 256 * filter_size_h, dilation_w, dilation_h,         \
                       transpose, f_matrix_ctrl, channel_size))
BELAY_C_OPERANDS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0a, BELAY_L0A)
BELAY_C_FLOATS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0b, BELAY_L0B)
BELAY_C_32_BITS(BELAY_C_IMAGE_LOAD, asc_copy_l12l0b, BELAY_L0B)
BELAY_C_IMAGE_LOAD(asc_copy_l12l0b, BELAY_L0B, bfloat16_t)

/// The register holds the width below the height.
static inline uint64_t belay_feature_map_of(asc_l13d_fmatrix_config image) {
  return image.config >> 32 << 32 | (uint64_t)image.l1_height << 16 | image.l1_width;
}

BELAY_C_INLINE void asc_set_l13d_fmatrix(asc_l13d_fmatrix_config config) {
  belay_set(BELAY_LEFT_FEATURE_MAP, belay_feature_map_of(config));
}
BELAY_C_INLINE void asc_set_l13d_fmatrix_b(asc_l13d_fmatrix_config config) {
  belay_set(BELAY_RIGHT_FEATURE_MAP, belay_feature_map_of(config));
}
BELAY_C_INLINE void asc_set_l13d_rpt(asc_load3d_v2_config config) { belay_set(BELAY_IMAGE_REPEAT, config.config); }
BELAY_C_INLINE void asc_set_l13d_size(uint64_t value) { belay_set(BELAY_IMAGE_BOUNDARY, value); }
/// This form is for 8-bit elements.
BELAY_C_INLINE void asc_set_l13d_padding(uint64_t config) {
  belay_set(BELAY_IMAGE_PADDING, config << 8 | (config & 0xFF));
}
#define BELAY_C_SET_IMAGE_PADDING(name, T) \
  BELAY_C_INLINE void name(T config) { belay_set(BELAY_IMAGE_PADDING, belay_bits_of(&config, sizeof(T))); }
BELAY_C_16_BITS(BELAY_C_SET_IMAGE_PADDING, asc_set_l13d_padding)
BELAY_C_SET_IMAGE_PADDING(asc_set_l13d_padding, half)

BELAY_C_CALL_AND_SYNC(Cube, asc_copy_l12l0b_sparse,
                      (int8_t* dst, const int8_t* src, const void* index, uint16_t start_index, uint8_t repeat),
                      belay_load_sparse(dst, src, index, start_index, repeat))

/// Repeats the bits of `value`, whatever dst holds.
#define BELAY_C_FILL(name, to, Value)                                                       \
  BELAY_C_CALL_AND_SYNC(Cube, name, (void* dst, Value value, asc_fill_value_config config), \
                        belay_fill(to, dst, config.config, belay_bits_of(&value, sizeof(value)), 8 * sizeof(value)))
#define BELAY_C_FILLS(...) \
  BELAY_C_FILL(__VA_ARGS__, half) BELAY_C_FILL(__VA_ARGS__, bfloat16_t) BELAY_C_FILL(__VA_ARGS__, uint32_t)
BELAY_C_FILLS(asc_fill_l1, BELAY_L1)
BELAY_C_FILLS(asc_fill_l0a, BELAY_L0A)
BELAY_C_FILLS(asc_fill_l0b, BELAY_L0B)

/// The sizes come in the order m, k, n. Unless it starts from zero, `c_matrix_source` starts it from the bias table.
/// On dav-3510 `k_direction_align` is `disable_gemv`: a left operand of one row is then in fractals like any other.

#define BELAY_C_MMAD(name, D, S)                                                                                      \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                                   \
                        (D * c, const S* a, const S* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,        \
                         bool k_direction_align, bool c_matrix_source, bool c_matrix_init_val),                       \
                        belay_multiply(BELAY_##S, c, a, b, 0, m, k, n, unit_flag, k_direction_align, c_matrix_source, \
                                       c_matrix_init_val, false))                                                     \
  BELAY_C_CALL_AND_SYNC(Cube, name,                                                                                   \
                        (D * c, const S* a, const S* b, uint16_t m, uint16_t k, uint16_t n, uint8_t feat_offset,      \
                         uint8_t smask_offset, uint8_t unit_flag, bool k_direction_align, bool is_weight_offset,      \
                         bool c_matrix_source, bool c_matrix_init_val),                                               \
                        (void)feat_offset;                                                                            \
                        (void)smask_offset; belay_require_zero("is_weight_offset", is_weight_offset);                 \
                        name(c, a, b, m, k, n, unit_flag, k_direction_align, c_matrix_source, c_matrix_init_val))
BELAY_C_FLOATS(BELAY_C_MMAD, asc_mmad, float)
BELAY_C_MMAD(asc_mmad, float, bfloat16_t)
BELAY_C_MMAD(asc_mmad, int32_t, int8_t)
BELAY_C_MMAD(asc_mmad_s4, int32_t, int4b_t)
BELAY_C_CALL_AND_SYNC(Cube, asc_mmad_sparse,
                      (int32_t* c, const int8_t* a, const int8_t* b, uint16_t m, uint16_t k, uint16_t n,
                       uint8_t unit_flag, bool c_matrix_source, bool c_matrix_init_val),
                      belay_multiply(BELAY_int8_t, c, a, b, 0, m, k, n, unit_flag, false, c_matrix_source,
                                     c_matrix_init_val, true))

BELAY_C_INLINE void asc_enable_hf32(void) { belay_set_ctrl_bit(BELAY_HF32_BIT, true); }
BELAY_C_INLINE void asc_set_fp32_mode(void) { belay_set_ctrl_bit(BELAY_HF32_BIT, false); }
/// 0 takes ties to even, and anything else towards zero.
BELAY_C_INLINE void asc_enable_hf32_trans(uint32_t mode) { belay_set_ctrl_bit(BELAY_HF32_TIES_BIT, mode != 0); }
BELAY_C_INLINE void asc_set_mmad_direction_m(void) { belay_set_ctrl_bit(BELAY_ROWS_FIRST_BIT, false); }
BELAY_C_INLINE void asc_set_mmad_direction_n(void) { belay_set_ctrl_bit(BELAY_ROWS_FIRST_BIT, true); }

/// `src_stride` is in rows. `dst_stride` is in elements with `nz2nd_en`, and otherwise in blocks.
#define BELAY_C_PRODUCT_STORE(name, to, S, D)                                                                         \
  BELAY_C_CALL_AND_SYNC(                                                                                              \
      Cube, name,                                                                                                     \
      (D * dst, const S* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride,             \
       uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, bool channel_split, bool nz2nd_en),              \
      belay_store_product(BELAY_##D, to, dst, BELAY_##S, src, n_size, m_size, dst_stride, src_stride, unit_flag_mode, \
                          quant_pre, relu_pre, channel_split, nz2nd_en))
#define BELAY_C_NARROWING_STORES(...)                         \
  BELAY_C_8_BITS(BELAY_C_PRODUCT_STORE, __VA_ARGS__, float)   \
  BELAY_C_8_BITS(BELAY_C_PRODUCT_STORE, __VA_ARGS__, int32_t) \
  BELAY_C_PRODUCT_STORE(__VA_ARGS__, float, half)             \
  BELAY_C_PRODUCT_STORE(__VA_ARGS__, float, bfloat16_t)       \
  BELAY_C_PRODUCT_STORE(__VA_ARGS__, int32_t, half)
BELAY_C_NARROWING_STORES(asc_copy_l0c2l1, BELAY_L1)
BELAY_C_NARROWING_STORES(asc_copy_l0c2gm, BELAY_GM)
BELAY_C_PRODUCT_STORE(asc_copy_l0c2gm, BELAY_GM, float, float)
BELAY_C_PRODUCT_STORE(asc_copy_l0c2gm, BELAY_GM, int32_t, int32_t)

/// The strides between row-major matrices are in KiB and in elements.
BELAY_C_INLINE void asc_set_l0c_copy_params(uint16_t nd_num, uint16_t src_nd_stride, uint16_t dst_nd_stride) {
  belay_set(BELAY_FIXPIPE_BATCH, nd_num | (uint64_t)src_nd_stride << 16 | (uint64_t)dst_nd_stride << 32);
}
BELAY_C_INLINE void asc_set_l0c_copy_prequant(uint64_t config) { belay_set(BELAY_FIXPIPE_SCALE, config); }

/// `quant_pre` is where the fixpipe buffer holds the quantisation words, in units of 128 bytes.
BELAY_C_INLINE void asc_set_l0c2gm_config(uint64_t relu_pre, uint64_t quant_pre, bool enable_unit_flag) {
  belay_set(BELAY_FIXPIPE_CONFIG, (relu_pre & 0xFF) | (quant_pre & 0xFF) << 8 | (uint64_t)enable_unit_flag << 63);
}
BELAY_C_INLINE uint64_t asc_get_l0c2gm_relu(void) { return belay_read(BELAY_READ_FIXPIPE_CONFIG) & 0xFF; }
BELAY_C_INLINE uint64_t asc_get_l0c2gm_prequant(void) { return belay_read(BELAY_READ_FIXPIPE_CONFIG) >> 8 & 0xFF; }
BELAY_C_INLINE uint64_t asc_get_l0c2gm_unitflag(void) { return belay_read(BELAY_READ_FIXPIPE_CONFIG) >> 63; }

BELAY_C_REFUSE(asc_copy_l12l0c, "its documented units contradict each other")
BELAY_C_REFUSE(asc_load_image_to_cbuf, "there is no image preprocessing")
#if !BELAY_HAS_EXTENDED_FIXPIPE
BELAY_C_REFUSE(asc_set_l0c2gm_lrelu_alpha, "no documented mode of the fixpipe uses it")
#endif
