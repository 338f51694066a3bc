// The compiler's own spellings of the copies and the cube's instructions, for C++. A stream ID changes no result.
#pragma once

#include "belay/c_api/detail/intrinsic_support.h"

namespace belay::detail {
/// Converts to a number, and keeps `dec` out of the global namespace, where it would meet std::dec.
enum AddressDirection : uint8_t { inc, dec };
}  // namespace belay::detail
using addr_cal_mode_t = belay::detail::AddressDirection;
inline constexpr addr_cal_mode_t inc = addr_cal_mode_t::inc;

/// The values of a unit flag.
enum : uint8_t { UFMode0 = 0, UFMode2 = 2, UFMode3 = 3 };

#define BELAY_INTRINSIC(Kind, name, parameters, ...) \
  template <typename D = void, typename S = D>       \
  void name parameters {                             \
    BELAY_C_REACHES(Kind);                           \
    __VA_ARGS__;                                     \
  }
#define BELAY_BURSTS uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap

BELAY_INTRINSIC(Vector, copy_gm_to_ubuf, (void* dst, const void* src, uint8_t /*stream*/, BELAY_BURSTS),
                belay_copy_blocks(BELAY_UB, BELAY_AT(dst), BELAY_GM, src, count, length, src_gap, dst_gap))
BELAY_INTRINSIC(Vector, copy_ubuf_to_gm, (void* dst, const void* src, uint8_t /*stream*/, BELAY_BURSTS),
                belay_copy_blocks(BELAY_GM, dst, BELAY_UB, BELAY_AT(src), count, length, src_gap, dst_gap))
BELAY_INTRINSIC(Vector, copy_ubuf_to_ubuf, (void* dst, const void* src, uint8_t /*stream*/, BELAY_BURSTS),
                belay_copy_blocks(BELAY_UB, BELAY_AT(dst), BELAY_UB, BELAY_AT(src), count, length, src_gap, dst_gap))
BELAY_INTRINSIC(Cube, copy_gm_to_cbuf, (void* dst, const void* src, uint8_t /*stream*/, BELAY_BURSTS, pad_t mode),
                belay_load_respaced(mode, BELAY_AT(dst), src, count, length, src_gap, dst_gap))
BELAY_INTRINSIC(Cube, copy_cbuf_to_gm, (void* dst, const void* src, uint8_t /*stream*/, BELAY_BURSTS),
                belay_copy_blocks(BELAY_GM, dst, BELAY_L1, BELAY_AT(src), count, length, src_gap, dst_gap))
BELAY_INTRINSIC(Cube, copy_cbuf_to_fbuf, (void* dst, const void* src, BELAY_BURSTS),
                belay_copy_blocks(BELAY_FIXPIPE, BELAY_AT(dst), BELAY_L1, BELAY_AT(src), count, length, src_gap,
                                  dst_gap))
BELAY_INTRINSIC(Cube, copy_cbuf_to_bt, (uint64_t dst, const void* src, uint16_t widens, BELAY_BURSTS),
                belay_load_bias(dst, BELAY_AT(src), widens != 0 ? BELAY_half : BELAY_float, count, length, src_gap,
                                dst_gap))

#define BELAY_EXACT_BURSTS                                                                                      \
  void *dst, const void *src, uint8_t /*stream*/, uint16_t count, uint32_t length, uint8_t left, uint8_t right, \
      uint32_t src_gap, uint32_t dst_gap
#define BELAY_SIZED_INTRINSICS(width, nz_width, bytes)                                                                 \
  BELAY_INTRINSIC(Vector, copy_gm_to_ubuf_align_##width, (BELAY_EXACT_BURSTS),                                         \
                  belay_load_padded(bytes, BELAY_AT(dst), src, count, length, left, right, src_gap, dst_gap))          \
  BELAY_INTRINSIC(Vector, copy_ubuf_to_gm_align_##width, (BELAY_EXACT_BURSTS),                                         \
                  belay_store_unpadded(bytes, dst, BELAY_AT(src), count, length, left, right, src_gap, dst_gap))       \
  BELAY_INTRINSIC(Cube, copy_gm_to_cbuf_multi_nd2nz_##nz_width,                                                        \
                  (void* dst, const void* src, uint8_t /*stream*/, uint16_t matrices, uint16_t rows, uint16_t columns, \
                   uint16_t src_matrix, uint16_t src_row, uint16_t dst_piece, uint16_t dst_row, uint16_t dst_matrix),  \
                  belay_load_nz(bytes, BELAY_AT(dst), src, matrices, rows, columns, src_matrix, src_row, dst_piece,    \
                                dst_row, dst_matrix))
BELAY_SIZED_INTRINSICS(b8, b8, 1)
BELAY_SIZED_INTRINSICS(b16, b16, 2)
BELAY_SIZED_INTRINSICS(b32, b32s, 4)

#define BELAY_FRACTALS D *dst, const S *src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap
#define BELAY_LOAD_FRACTALS(to, from, at, transposes, fractal_gap)                                                    \
  belay_load_fractals(BELAY_TYPE_OF(D), to, BELAY_AT(dst), from, at, first, repeats, src_stride, dst_gap, transposes, \
                      direction == addr_cal_mode_t::dec, fractal_gap)
#define BELAY_OPERAND_INTRINSICS(name, to)                                                                           \
  BELAY_INTRINSIC(Cube, load_gm_to_##name, (BELAY_FRACTALS, uint8_t /*stream*/, addr_cal_mode_t direction),          \
                  BELAY_LOAD_FRACTALS(to, BELAY_GM, src, false, 0))                                                  \
  BELAY_INTRINSIC(                                                                                                   \
      Cube, load_cbuf_to_##name, (BELAY_FRACTALS, uint8_t /*stream*/, bool transposes, addr_cal_mode_t direction),   \
      belay_require_zero("transpose, for elements of other than 16 bits,",                                           \
                         transposes&& belay::detail::kBitsOf<std::conditional_t<std::is_void_v<D>, char, D>> != 16); \
      BELAY_LOAD_FRACTALS(to, BELAY_L1, BELAY_AT(src), transposes, 0))                                               \
  BELAY_INTRINSIC(Cube, load_cbuf_to_##name##_transpose,                                                             \
                  (BELAY_FRACTALS, addr_cal_mode_t direction, uint16_t fractal_gap),                                 \
                  BELAY_LOAD_FRACTALS(to, BELAY_L1, BELAY_AT(src), true, fractal_gap))
BELAY_OPERAND_INTRINSICS(ca, BELAY_L0A)
BELAY_OPERAND_INTRINSICS(cb, BELAY_L0B)
BELAY_INTRINSIC(Cube, load_gm_to_cbuf, (BELAY_FRACTALS, uint8_t /*stream*/, addr_cal_mode_t direction),
                BELAY_LOAD_FRACTALS(BELAY_L1, BELAY_GM, src, false, 0))

/// `shape` is the word of an asc_fill_value_config. The bits of `value` are repeated, whatever dst holds.
#define BELAY_MATRIX_FILL_INTRINSIC(name, to)                                                           \
  BELAY_INTRINSIC(Cube, create_##name##_matrix, (void* dst, int64_t shape, S value),                    \
                  static_assert(sizeof(S) == 2 || sizeof(S) == 4, "the value must have 16 or 32 bits"); \
                  belay_fill(to, BELAY_AT(dst), shape, belay::detail::Scalar::Of(value).bits, 8 * sizeof(S)))
BELAY_MATRIX_FILL_INTRINSIC(cbuf, BELAY_L1)
BELAY_MATRIX_FILL_INTRINSIC(ca, BELAY_L0A)
BELAY_MATRIX_FILL_INTRINSIC(cb, BELAY_L0B)

/// `bias` is an offset in the bias table.
#define BELAY_PRODUCT \
  uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k, bool takes_bias, bool starts_from_zero
BELAY_INTRINSIC(Cube, mad, (D * dst, const S* lhs, const S* rhs, uint64_t bias, BELAY_PRODUCT),
                belay_multiply(BELAY_TYPE_OF(S), BELAY_AT(dst), BELAY_AT(lhs), BELAY_AT(rhs), bias, m, k, n, unit_flag,
                               aligns_k, takes_bias, starts_from_zero, false))
BELAY_INTRINSIC(Cube, mad, (D * dst, const S* lhs, const S* rhs, BELAY_PRODUCT),
                mad(dst, lhs, rhs, 0, m, k, n, unit_flag, aligns_k, takes_bias, starts_from_zero))

#define BELAY_STORE_INTRINSIC(name, to, at)                                                                     \
  BELAY_INTRINSIC(                                                                                              \
      Cube, name,                                                                                               \
      (D * dst, const S* src, uint8_t /*stream*/, uint16_t columns, uint16_t rows, uint32_t dst_stride,         \
       uint16_t src_stride, uint8_t unit_flag, QuantMode_t mode, uint8_t relu, bool splits, bool row_major),    \
      belay_store_product(BELAY_TYPE_OF(D), to, at, BELAY_TYPE_OF(S), BELAY_AT(src), columns, rows, dst_stride, \
                          src_stride, unit_flag, mode, relu, splits, row_major))
BELAY_STORE_INTRINSIC(copy_matrix_cc_to_gm, BELAY_GM, dst)
BELAY_STORE_INTRINSIC(copy_matrix_cc_to_cbuf, BELAY_L1, BELAY_AT(dst))

/// A hint, which changes no result.
inline void icache_preload(int64_t /*length*/) {}

inline void set_mov_pad_val(uint64_t bits) { belay_set(BELAY_COPY_PADDING, bits); }
inline void set_padding(uint64_t bits) { belay_set(BELAY_IMAGE_PADDING, bits); }
inline void set_fmatrix(uint64_t bits) { belay_set(BELAY_LEFT_FEATURE_MAP, bits); }
inline void set_fmatrix_b(uint64_t bits) { belay_set(BELAY_RIGHT_FEATURE_MAP, bits); }
inline void set_l3d_rpt(uint64_t bits) { belay_set(BELAY_IMAGE_REPEAT, bits); }
inline void set_nd_para(uint64_t bits) { belay_set(BELAY_FIXPIPE_BATCH, bits); }
namespace AscendC {
inline void SetNdParaImpl(uint64_t config) { set_nd_para(config); }
}  // namespace AscendC
inline void set_quant_pre(uint64_t bits) { belay_set(BELAY_FIXPIPE_SCALE, bits); }
inline void set_fpc(uint64_t bits) { belay_set(BELAY_FIXPIPE_CONFIG, bits); }

inline void set_atomic_none() { belay_set_atomic_op(BELAY_ATOMIC_none); }
inline void set_atomic_add() { belay_set_atomic_op(BELAY_ATOMIC_add); }
inline void set_atomic_max() { belay_set_atomic_op(BELAY_ATOMIC_max); }
inline void set_atomic_min() { belay_set_atomic_op(BELAY_ATOMIC_min); }
inline void set_atomic_s8() { belay_set_atomic_type(BELAY_int8_t); }
inline void set_atomic_s16() { belay_set_atomic_type(BELAY_int16_t); }
inline void set_atomic_s32() { belay_set_atomic_type(BELAY_int32_t); }
inline void set_atomic_f16() { belay_set_atomic_type(BELAY_half); }
inline void set_atomic_bf16() { belay_set_atomic_type(BELAY_bfloat16_t); }
inline void set_atomic_f32() { belay_set_atomic_type(BELAY_float); }

#undef BELAY_INTRINSIC
#undef BELAY_BURSTS
#undef BELAY_EXACT_BURSTS
#undef BELAY_SIZED_INTRINSICS
#undef BELAY_FRACTALS
#undef BELAY_LOAD_FRACTALS
#undef BELAY_OPERAND_INTRINSICS
#undef BELAY_MATRIX_FILL_INTRINSIC
#undef BELAY_PRODUCT
#undef BELAY_STORE_INTRINSIC
