// The compiler's own spellings of the copies and the cube's instructions, for C++. A stream ID changes no result.
#pragma once

#include "belay/c_api/detail/intrinsic_support.h"
#include "belay/chip/target_features.h"

namespace belay::detail {
/// Converts to a number, and keeps `dec` out of the global namespace, where it would meet std::dec.
enum AddressDirection : uint8_t { inc, dec };
}  // namespace belay::detail
using addr_cal_mode_t = belay::detail::AddressDirection;
namespace __cce_scalar {
using ::addr_cal_mode_t;
}  // namespace __cce_scalar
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

/// Each copies `count` bursts between the memories in its name: gm is global memory, ubuf is UB, and cbuf is L1. The
/// length and the gaps count 32-byte blocks.
///@{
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
///@}
/// Copies quantisation words from L1 to the fixpipe buffer.
BELAY_INTRINSIC(Cube, copy_cbuf_to_fbuf, (void* dst, const void* src, BELAY_BURSTS),
                belay_copy_blocks(BELAY_FIXPIPE, BELAY_AT(dst), BELAY_L1, BELAY_AT(src), count, length, src_gap,
                                  dst_gap))
/// Copies a bias from L1 to the bias table. With `widens`, it converts half to float.
BELAY_INTRINSIC(Cube, copy_cbuf_to_bt, (uint64_t dst, const void* src, uint16_t widens, BELAY_BURSTS),
                belay_load_bias(dst, BELAY_AT(src), widens != 0 ? BELAY_half : BELAY_float, count, length, src_gap,
                                dst_gap))
BELAY_INTRINSIC(Cube, copy_cbuf_to_bt, (D * dst, const void* src, uint16_t widens, BELAY_BURSTS),
                copy_cbuf_to_bt(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(dst)), src, widens, count, length,
                                src_gap, dst_gap))

/// `config` has the stream in its low 4 bits, the count in the next 12, and then 16 each for the length and the gaps.
#define BELAY_PACKED_BURSTS(Kind, name)                                                                              \
  BELAY_INTRINSIC(Kind, name, (void* dst, const void* src, uint64_t config),                                         \
                  name(dst, src, BELAY_FIELD(config, 0, 4), BELAY_FIELD(config, 4, 12), BELAY_FIELD(config, 16, 16), \
                       BELAY_FIELD(config, 32, 16), BELAY_FIELD(config, 48, 16)))
BELAY_PACKED_BURSTS(Vector, copy_gm_to_ubuf)
BELAY_PACKED_BURSTS(Vector, copy_ubuf_to_gm)
BELAY_PACKED_BURSTS(Vector, copy_ubuf_to_ubuf)
BELAY_PACKED_BURSTS(Cube, copy_cbuf_to_gm)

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
/// The `_align` forms copy bursts of an exact length in bytes between global memory and UB, as DataCopyPad does. The
/// `nd2nz` forms copy row-major matrices into L1 as NZ. The suffix gives the bits of an element.
///@{
BELAY_SIZED_INTRINSICS(b8, b8, 1)
BELAY_SIZED_INTRINSICS(b16, b16, 2)
BELAY_SIZED_INTRINSICS(b32, b32s, 4)
///@}

#define BELAY_FRACTALS D *dst, const S *src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap
#define BELAY_LOAD_FRACTALS(to, from, at, transposes, fractal_gap)                                                    \
  belay_load_fractals(BELAY_TYPE_OF(D), to, BELAY_AT(dst), from, at, first, repeats, src_stride, dst_gap, transposes, \
                      direction == addr_cal_mode_t::dec, fractal_gap)
#define BELAY_OPERAND_INTRINSICS(name, to)                                                                             \
  BELAY_INTRINSIC(Cube, load_gm_to_##name, (BELAY_FRACTALS, uint8_t /*stream*/, addr_cal_mode_t direction),            \
                  BELAY_LOAD_FRACTALS(to, BELAY_GM, src, false, 0))                                                    \
  BELAY_INTRINSIC(                                                                                                     \
      Cube, load_cbuf_to_##name, (BELAY_FRACTALS, uint8_t /*stream*/, bool transposes, addr_cal_mode_t direction),     \
      belay_require_zero("transpose, for elements of other than 16 bits,",                                             \
                         transposes&& belay::detail::kBitsOf<std::conditional_t<std::is_void_v<D>, char, D>> != 16);   \
      BELAY_LOAD_FRACTALS(to, BELAY_L1, BELAY_AT(src), transposes, 0))                                                 \
  BELAY_INTRINSIC(Cube, load_cbuf_to_##name##_transpose, (BELAY_FRACTALS, BELAY_MODE direction, uint16_t fractal_gap), \
                  BELAY_LOAD_FRACTALS(to, BELAY_L1, BELAY_AT(src), true, fractal_gap))
/// These load whole fractals from global memory (gm) or L1 (cbuf) into L0A (ca), L0B (cb) or L1. Indices, strides and
/// gaps count fractals.
///@{
BELAY_OPERAND_INTRINSICS(ca, BELAY_L0A)
BELAY_OPERAND_INTRINSICS(cb, BELAY_L0B)
BELAY_INTRINSIC(Cube, load_gm_to_cbuf, (BELAY_FRACTALS, uint8_t /*stream*/, addr_cal_mode_t direction),
                BELAY_LOAD_FRACTALS(BELAY_L1, BELAY_GM, src, false, 0))
///@}

#define BELAY_NIBBLES(pointer) static_cast<belay::detail::Int4*>(const_cast<void*>(static_cast<const void*>(pointer)))
#define BELAY_NIBBLE_INTRINSIC(name)                                                                                 \
  template <typename... Rest>                                                                                        \
  void name##_s4(void* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, \
                 Rest... rest) {                                                                                     \
    name(BELAY_NIBBLES(dst), BELAY_NIBBLES(src), first, repeats, src_stride, dst_gap, rest...);                      \
  }
#if !BELAY_HAS_RECTANGLE_LOADS
/// These are the loads without `_s4`, for 4-bit elements, whatever their pointers' types.
///@{
BELAY_NIBBLE_INTRINSIC(load_cbuf_to_ca)
BELAY_NIBBLE_INTRINSIC(load_cbuf_to_cb)
BELAY_NIBBLE_INTRINSIC(load_cbuf_to_cb_transpose)
///@}
#endif

/// Loads a sparse right operand into L0B. The low half of `src` is the offset in L1 of the elements, and the high half
/// that of their positions.
BELAY_INTRINSIC(Cube, load_cbuf_to_cb_sp, (void* dst, const void* src, uint16_t first, uint8_t fractals),
                const auto word = reinterpret_cast<uint64_t>(src);
                belay_load_sparse(BELAY_AT(dst), reinterpret_cast<void*>(belay_on_chip_address(word)),
                                  reinterpret_cast<void*>(belay_on_chip_address(word >> 32)), first, fractals))

/// It takes the parameters of the asc_copy_l12l0a that unfolds an image.
#define BELAY_IMAGE_INTRINSIC(name, to, type)                                                                          \
  BELAY_INTRINSIC(                                                                                                     \
      Cube, name,                                                                                                      \
      (D * dst, const S* src, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,              \
       uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, \
       bool is_wide, bool is_high, bool transposes, bool right_map, uint16_t channels),                                \
      belay_load_image(type, to, BELAY_AT(dst), BELAY_AT(src), columns, rows, first_column, first_row, stride_w,       \
                       stride_h, filter_w + 256 * is_wide, filter_h + 256 * is_high, dilation_w, dilation_h,           \
                       transposes, right_map, channels))
/// These unfold an image in L1 into L0A (ca) or L0B (cb). They take the parameters of the asc_copy_l12l0a that does the
/// same.
///@{
BELAY_IMAGE_INTRINSIC(img2colv2_cbuf_to_ca, BELAY_L0A, BELAY_TYPE_OF(D))
BELAY_IMAGE_INTRINSIC(img2colv2_cbuf_to_cb, BELAY_L0B, BELAY_TYPE_OF(D))
BELAY_IMAGE_INTRINSIC(img2colv2_cbuf_to_ca_s4, BELAY_L0A, BELAY_int4b_t)
///@}

/// `shape` is the word of an asc_fill_value_config. The bits of `value` are repeated, whatever dst holds.
#define BELAY_MATRIX_FILL_INTRINSIC(name, to)                                                                 \
  BELAY_INTRINSIC(Cube, create_##name##_matrix, (void* dst, int64_t shape, S value),                          \
                  static_assert(sizeof(S) == 2 || sizeof(S) == 4, "the value must have 16 or 32 bits");       \
                  belay_fill(to, BELAY_AT(dst), shape, belay::detail::Scalar::Of(value).bits, 8 * sizeof(S))) \
  BELAY_INTRINSIC(Cube, create_##name##_matrix_bf16, (void* dst, int64_t shape, bfloat16_t value),            \
                  create_##name##_matrix(dst, shape, value))
/// These fill L1 (cbuf), L0A (ca) or L0B (cb) with the bits of `value`. `shape` is the word of an
/// asc_fill_value_config.
///@{
BELAY_MATRIX_FILL_INTRINSIC(cbuf, BELAY_L1)
BELAY_MATRIX_FILL_INTRINSIC(ca, BELAY_L0A)
BELAY_MATRIX_FILL_INTRINSIC(cb, BELAY_L0B)
///@}

/// `bias` is an offset in the bias table.
#define BELAY_PRODUCT \
  uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k, bool takes_bias, bool starts_from_zero
/// Multiplies the m by k matrix in L0A and the k by n matrix in L0B into L0C. `bias` is an offset in the bias table.
BELAY_INTRINSIC(Cube, mad, (D * dst, const S* lhs, const S* rhs, uint64_t bias, BELAY_PRODUCT),
                belay_multiply(BELAY_TYPE_OF(S), BELAY_AT(dst), BELAY_AT(lhs), BELAY_AT(rhs), bias, m, k, n, unit_flag,
                               aligns_k, takes_bias, starts_from_zero, false))
/// In this form the high half of `dst` may hold the offset in the bias table. No address of the host has such a value.
BELAY_INTRINSIC(Cube, mad, (D * dst, const S* lhs, const S* rhs, BELAY_PRODUCT),
                constexpr uint64_t kLargestBiasTable = 4096;
                const auto word = reinterpret_cast<uint64_t>(dst);
                const bool holds_bias = (word >> 32) % 64 == 0 && word >> 32 < kLargestBiasTable;
                mad(holds_bias ? reinterpret_cast<D*>(word & UINT32_MAX) : dst, lhs, rhs, holds_bias ? word >> 32 : 0,
                    m, k, n, unit_flag, aligns_k, takes_bias, starts_from_zero))
/// Is mad for 4-bit operands.
BELAY_INTRINSIC(Cube, mad_s4, (int32_t* dst, const void* lhs, const void* rhs, BELAY_PRODUCT),
                mad(dst, BELAY_NIBBLES(lhs), BELAY_NIBBLES(rhs), m, k, n, unit_flag, aligns_k, takes_bias,
                    starts_from_zero))
/// Is mad for a right operand that keeps two of every four elements.
BELAY_INTRINSIC(Cube, mad_sp,
                (int32_t* dst, const int8_t* lhs, const int8_t* rhs, uint16_t m, uint16_t k, uint16_t n,
                 uint8_t unit_flag, bool takes_bias, bool starts_from_zero),
                belay_multiply(BELAY_int8_t, BELAY_AT(dst), BELAY_AT(lhs), BELAY_AT(rhs), 0, m, k, n, unit_flag, false,
                               takes_bias, starts_from_zero, true))

/// In the packed form, `shape` has the parameters up to dst_stride, and `modes` the rest. Bit 29 is the sixth of
/// `mode`.
#define BELAY_STORE_INTRINSIC(name, to, at)                                                                       \
  BELAY_INTRINSIC(                                                                                                \
      Cube, name,                                                                                                 \
      (D * dst, const S* src, uint8_t /*stream*/, uint16_t columns, uint16_t rows, uint32_t dst_stride,           \
       uint16_t src_stride, BELAY_MODE unit_flag, BELAY_MODE mode, BELAY_MODE relu, bool splits, bool row_major), \
      belay_store_product(BELAY_TYPE_OF(D), to, at, BELAY_TYPE_OF(S), BELAY_AT(src), columns, rows, dst_stride,   \
                          src_stride, unit_flag, mode, relu, splits, row_major))                                  \
  BELAY_INTRINSIC(Cube, name, (D * dst, const S* src, uint64_t shape, uint64_t modes),                            \
                  belay_require_zero("the field of the last word from bit 44 up", modes >> 44);                   \
                  name(dst, src, BELAY_FIELD(shape, 0, 4), BELAY_FIELD(shape, 4, 12), BELAY_FIELD(shape, 16, 16), \
                       BELAY_FIELD(shape, 32, 32), BELAY_FIELD(modes, 0, 16), BELAY_FIELD(modes, 32, 2),          \
                       BELAY_FIELD(modes, 34, 5) | BELAY_FIELD(modes, 29, 1) << 5, BELAY_FIELD(modes, 39, 3),     \
                       BELAY_FIELD(modes, 42, 1) != 0, BELAY_FIELD(modes, 43, 1) != 0))
/// These are the fixpipe, from L0C to global memory and to L1. In the packed form, `shape` has the parameters up to
/// `dst_stride`, and `modes` has the rest.
///@{
BELAY_STORE_INTRINSIC(copy_matrix_cc_to_gm, BELAY_GM, dst)
BELAY_STORE_INTRINSIC(copy_matrix_cc_to_cbuf, BELAY_L1, BELAY_AT(dst))
///@}

/// Sets the bits with which a copy into UB pads.
inline void set_mov_pad_val(uint64_t bits) { belay_set(BELAY_COPY_PADDING, bits); }
/// Sets the bits with which an image load pads.
inline void set_padding(uint64_t bits) { belay_set(BELAY_IMAGE_PADDING, bits); }
/// These set the size and the padding of the image, for the left and for the right operand.
///@{
inline void set_fmatrix(uint64_t bits) { belay_set(BELAY_LEFT_FEATURE_MAP, bits); }
inline void set_fmatrix_b(uint64_t bits) { belay_set(BELAY_RIGHT_FEATURE_MAP, bits); }
///@}
/// Sets the byte offset at which reading an image wraps round to the start of L1.
inline void set_l1_3d_size(uint64_t bytes) { belay_set(BELAY_IMAGE_BOUNDARY, bytes); }
/// Sets how an image load repeats, as the word of a LoadDataRepeatParam.
inline void set_l3d_rpt(uint64_t bits) { belay_set(BELAY_IMAGE_REPEAT, bits); }
/// Sets the number of matrices that the fixpipe stores, and their two strides, in 16 bits each.
inline void set_nd_para(uint64_t bits) { belay_set(BELAY_FIXPIPE_BATCH, bits); }
namespace AscendC {
/// Is set_nd_para.
inline void SetNdParaImpl(uint64_t config) { set_nd_para(config); }
}  // namespace AscendC
/// Sets the quantisation word that the fixpipe uses for all columns.
inline void set_quant_pre(uint64_t bits) { belay_set(BELAY_FIXPIPE_SCALE, bits); }
/// Says where the fixpipe finds its words for each column.
inline void set_fpc(uint64_t bits) { belay_set(BELAY_FIXPIPE_CONFIG, bits); }

/// These choose what later stores to global memory do: overwrite, add, keep the larger or keep the smaller. The checker
/// reports an error if the kernel ends in an atomic mode.
///@{
inline void set_atomic_none() { belay_set_atomic_op(BELAY_ATOMIC_none); }
inline void set_atomic_add() { belay_set_atomic_op(BELAY_ATOMIC_add); }
inline void set_atomic_max() { belay_set_atomic_op(BELAY_ATOMIC_max); }
inline void set_atomic_min() { belay_set_atomic_op(BELAY_ATOMIC_min); }
///@}
/// These choose the element type of atomic stores.
///@{
inline void set_atomic_s8() { belay_set_atomic_type(BELAY_int8_t); }
inline void set_atomic_s16() { belay_set_atomic_type(BELAY_int16_t); }
inline void set_atomic_s32() { belay_set_atomic_type(BELAY_int32_t); }
inline void set_atomic_f16() { belay_set_atomic_type(BELAY_half); }
inline void set_atomic_bf16() { belay_set_atomic_type(BELAY_bfloat16_t); }
inline void set_atomic_f32() { belay_set_atomic_type(BELAY_float); }
///@}

#undef BELAY_INTRINSIC
#undef BELAY_BURSTS
#undef BELAY_PACKED_BURSTS
#undef BELAY_NIBBLES
#undef BELAY_NIBBLE_INTRINSIC
#undef BELAY_IMAGE_INTRINSIC
#undef BELAY_EXACT_BURSTS
#undef BELAY_SIZED_INTRINSICS
#undef BELAY_FRACTALS
#undef BELAY_LOAD_FRACTALS
#undef BELAY_OPERAND_INTRINSICS
#undef BELAY_MATRIX_FILL_INTRINSIC
#undef BELAY_PRODUCT
#undef BELAY_STORE_INTRINSIC
