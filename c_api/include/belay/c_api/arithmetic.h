// Element-wise vector calls. detail/vector_forms.h gives their parameters.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/conversions.h"
#include "belay/c_api/detail/vector_forms.h"

// dst = op(src0, src1)
BELAY_C_ARITHMETIC(BELAY_C_BINARY, add)
BELAY_C_ARITHMETIC(BELAY_C_BINARY, sub)
BELAY_C_ARITHMETIC(BELAY_C_BINARY, mul)
BELAY_C_FLOATS(BELAY_C_BINARY, div)
BELAY_C_ARITHMETIC(BELAY_C_BINARY, max)
BELAY_C_ARITHMETIC(BELAY_C_BINARY, min)

// `and`, `or` and `not` are operators in C++, so a macro cannot make these names.
#define BELAY_C_LOGIC(unused, T)                                                                             \
  BELAY_C_NAMED_FORMS(asc_and, THREE_STRIDES, (belay_and, BELAY_##T, BELAY_##T, dst, src0, src1, 0), T* dst, \
                      const T* src0, const T* src1)                                                          \
  BELAY_C_NAMED_FORMS(asc_or, THREE_STRIDES, (belay_or, BELAY_##T, BELAY_##T, dst, src0, src1, 0), T* dst,   \
                      const T* src0, const T* src1)                                                          \
  BELAY_C_NAMED_FORMS(asc_not, TWO_STRIDES, (belay_not, BELAY_##T, BELAY_##T, dst, src, 0, 0), T* dst, const T* src)
BELAY_C_16_BITS(BELAY_C_LOGIC, )

// dst = op(src, value)
BELAY_C_ARITHMETIC(BELAY_C_WITH_SCALAR, add_scalar)
BELAY_C_ARITHMETIC(BELAY_C_WITH_SCALAR, sub_scalar)
BELAY_C_ARITHMETIC(BELAY_C_WITH_SCALAR, mul_scalar)
BELAY_C_ARITHMETIC(BELAY_C_WITH_SCALAR, max_scalar)
BELAY_C_ARITHMETIC(BELAY_C_WITH_SCALAR, min_scalar)
BELAY_C_FLOATS(BELAY_C_WITH_SCALAR, leakyrelu)
BELAY_C_INTEGERS(BELAY_C_SHIFT, shiftleft)
BELAY_C_INTEGERS(BELAY_C_SHIFT, shiftright)
BELAY_C_SHIFT(shiftright_round, int16_t)
BELAY_C_SHIFT(shiftright_round, int32_t)

// dst = op(src)
BELAY_C_FLOATS(BELAY_C_UNARY, abs)
BELAY_C_FLOATS(BELAY_C_UNARY, exp)
BELAY_C_FLOATS(BELAY_C_UNARY, log)
BELAY_C_FLOATS(BELAY_C_UNARY, sqrt)
BELAY_C_FLOATS(BELAY_C_UNARY, rsqrt)
BELAY_C_FLOATS(BELAY_C_UNARY, rcp)
BELAY_C_FLOATS(BELAY_C_UNARY, relu)
BELAY_C_UNARY(relu, int32_t)
BELAY_C_INTEGERS(BELAY_C_UNARY, copy)

// dst += src0 * src1, and dst += src * value
BELAY_C_FLOATS(BELAY_C_BINARY, fma)
BELAY_C_MIXED_BINARY(fma, belay_fma, float, half)
BELAY_C_FLOATS(BELAY_C_WITH_SCALAR, axpy)
BELAY_C_MIXED_SCALAR(axpy, belay_axpy, float, half, half)

// dst = dst * src0 + src1
BELAY_C_FLOATS(BELAY_C_BINARY, mul_add)
BELAY_C_FLOATS(BELAY_C_BINARY, mul_add_relu)

// dst = max(op(src0, src1), 0), which may then be narrowed
#define BELAY_C_RECTIFIED(name)                          \
  BELAY_C_FLOATS(BELAY_C_BINARY, name)                   \
  BELAY_C_BINARY(name, int16_t)                          \
  BELAY_C_MIXED_BINARY(name, belay_##name, half, float)  \
  BELAY_C_MIXED_BINARY(name, belay_##name, int8_t, half) \
  BELAY_C_MIXED_BINARY(name, belay_##name, int8_t, int16_t)
BELAY_C_RECTIFIED(add_relu)
BELAY_C_RECTIFIED(sub_relu)
BELAY_C_MIXED_BINARY(mul_cast_half2int8, belay_mul, int8_t, half)
BELAY_C_MIXED_BINARY(mul_cast_half2uint8, belay_mul, uint8_t, half)

#define BELAY_C_CONVERSION(name, intrinsic, op, D, S) BELAY_C_MIXED_UNARY(name, op, D, S)
BELAY_C_CONVERSIONS(BELAY_C_CONVERSION)

// To the high or the low half of each block of dst, by what asc_set_deq_scale has set.
#define BELAY_C_DEQUANTISATION(name, op, D) BELAY_C_MIXED_UNARY(name, op, D, int16_t)
BELAY_C_8_BITS(BELAY_C_DEQUANTISATION, deq_int162b8_h, belay_deq_h)
BELAY_C_8_BITS(BELAY_C_DEQUANTISATION, deq_int162b8_l, belay_deq_l)
BELAY_C_8_BITS(BELAY_C_DEQUANTISATION, vdeq_int162b8_h, belay_vdeq_h)
BELAY_C_8_BITS(BELAY_C_DEQUANTISATION, vdeq_int162b8_l, belay_vdeq_l)

enum { ASC_VDEQ_SIZE = 16 };

BELAY_C_INLINE void asc_set_deq_scale(half scale) { belay_set(BELAY_DEQ_SCALE, belay_bits_of(&scale, sizeof(scale))); }
BELAY_C_INLINE void asc_set_deq_scale(float scale, int16_t offset, bool sign_mode) {
  belay_set(BELAY_DEQ_SCALE, belay_deq_word(scale, offset, sign_mode));
}
/// The scalar unit writes the table to `tmp`, in UB.
BELAY_C_INLINE void asc_set_deq_scale(uint64_t* tmp, const float scales[ASC_VDEQ_SIZE],
                                      const int16_t offsets[ASC_VDEQ_SIZE], const bool sign_modes[ASC_VDEQ_SIZE]) {
  belay_store_deq_table(tmp, scales, offsets, sign_modes);
}

#define BELAY_C_DUPLICATE(name, T)                                                                                   \
  BELAY_C_CALL_AND_SYNC(Vector, name, (T * dst, BELAY_C_SCALAR(T) src, uint32_t count),                              \
                        BELAY_C_COUNTED((belay_duplicate, BELAY_##T, BELAY_##T, dst, 0, 0, (double)src), count))     \
  BELAY_C_CALL(                                                                                                      \
      Vector, name,                                                                                                  \
      (T * dst, BELAY_C_SCALAR(T) src, uint8_t repeat, uint16_t dst_block_stride, uint16_t dst_repeat_stride),       \
      BELAY_C_REPEATED((belay_duplicate, BELAY_##T, BELAY_##T, dst, 0, 0, (double)src), repeat, dst_block_stride, 0, \
                       0, dst_repeat_stride, 0, 0))
BELAY_C_LANES(BELAY_C_DUPLICATE, asc_duplicate)

BELAY_C_INLINE void asc_set_vector_mask(uint64_t high, uint64_t low) { belay_set_mask(high, low); }
BELAY_C_INLINE void asc_set_mask_count(void) { belay_set_ctrl_bit(BELAY_COUNTER_BIT, true); }
BELAY_C_INLINE void asc_set_mask_norm(void) { belay_set_ctrl_bit(BELAY_COUNTER_BIT, false); }
