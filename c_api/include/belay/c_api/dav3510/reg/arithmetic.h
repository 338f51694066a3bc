// Register calls that compute. An inactive lane of dst becomes zero.
#pragma once

#include "belay/c_api/dav3510/reg/detail/forms.h"

#define BELAY_C_REG_MAP(name, op, option, D, S)                               \
  BELAY_C_REG(name, (BELAY_C_DST(D, dst), BELAY_C_SRC(S, src), BELAY_C_MASK), \
              BELAY_C_COMPUTE(BELAY_REG_##op, S, 0, option, dst, &src, 0, &mask))
#define BELAY_C_REG_UNARY(name, op, T) BELAY_C_REG_MAP(name, op, 0, T, T)
#define BELAY_C_REG_MIXED(name, op, D, S, S1)                                                         \
  BELAY_C_REG(name, (BELAY_C_DST(D, dst), BELAY_C_SRC(S, src0), BELAY_C_SRC(S1, src1), BELAY_C_MASK), \
              BELAY_C_COMPUTE(BELAY_REG_##op, S, 0, 0, dst, &src0, &src1, &mask))
#define BELAY_C_REG_BINARY(name, op, T) BELAY_C_REG_MIXED(name, op, T, T, T)
#define BELAY_C_REG_SCALAR_TO(name, op, D, T, Value, scalar)                               \
  BELAY_C_REG(name, (BELAY_C_DST(D, dst), BELAY_C_SRC(T, src), Value value, BELAY_C_MASK), \
              const T operand = (T)(scalar);                                               \
              BELAY_C_COMPUTE(BELAY_REG_##op, T, BELAY_REG_SCALAR, 0, dst, &src, &operand, &mask))
#define BELAY_C_REG_SCALAR(name, op, T) BELAY_C_REG_SCALAR_TO(name, op, T, T, BELAY_C_SCALAR(T), value)

BELAY_C_SIGNED(BELAY_C_REG_UNARY, asc_abs, ABS)
BELAY_C_SIGNED(BELAY_C_REG_UNARY, asc_neg, NEG)
BELAY_C_FLOATS(BELAY_C_REG_UNARY, asc_relu, RELU)
BELAY_C_REG_UNARY(asc_relu, RELU, int32_t)
BELAY_C_ELEMENTS(BELAY_C_REG_UNARY, asc_not, NOT)

// These four flush subnormal operands and results to zero.
BELAY_C_FLOATS(BELAY_C_REG_UNARY, asc_exp, EXP)
BELAY_C_FLOATS(BELAY_C_REG_UNARY, asc_ln, LN)
BELAY_C_FLOATS(BELAY_C_REG_UNARY, asc_sqrt, SQRT)
BELAY_C_REDUCIBLE(BELAY_C_REG_BINARY, asc_div, DIV)

BELAY_C_ELEMENTS(BELAY_C_REG_BINARY, asc_add, ADD)
BELAY_C_ELEMENTS(BELAY_C_REG_BINARY, asc_sub, SUB)
BELAY_C_LANES(BELAY_C_REG_BINARY, asc_mul, MUL)
BELAY_C_ELEMENTS(BELAY_C_REG_BINARY, asc_max, MAX)
BELAY_C_ELEMENTS(BELAY_C_REG_BINARY, asc_min, MIN)
BELAY_C_PATTERNS(BELAY_C_REG_BINARY, asc_and, AND)
BELAY_C_ELEMENTS(BELAY_C_REG_BINARY, asc_or, OR)
BELAY_C_ALL_INTEGERS(BELAY_C_REG_BINARY, asc_xor, XOR)
BELAY_C_FLOATS(BELAY_C_REG_BINARY, asc_abs_sub, ABS_SUB)
BELAY_C_FLOATS(BELAY_C_REG_BINARY, asc_prelu, PRELU)
/// dst = dst * src0 + src1, rounded once.
BELAY_C_FLOATS(BELAY_C_REG_BINARY, asc_madd, MUL_DST_ADD)
BELAY_C_REG_BINARY(asc_exp_sub, EXP_SUB, float)
BELAY_C_REG_BINARY(asc_exp_sub_v2, EXP_SUB, float)

BELAY_C_ELEMENTS(BELAY_C_REG_SCALAR, asc_add_scalar, ADD)
BELAY_C_REDUCIBLE(BELAY_C_REG_SCALAR, asc_mul_scalar, MUL)
BELAY_C_ELEMENTS(BELAY_C_REG_SCALAR, asc_max_scalar, MAX)
BELAY_C_ELEMENTS(BELAY_C_REG_SCALAR, asc_min_scalar, MIN)
BELAY_C_FLOATS(BELAY_C_REG_SCALAR, asc_leakyrelu, PRELU)
BELAY_C_FLOATS(BELAY_C_REG_SCALAR, asc_axpy, MUL_ADD_DST)

#define BELAY_C_REG_SHIFT(name, op, Amount, T) \
  BELAY_C_REG_MIXED(name, op, T, T, Amount)    \
  BELAY_C_REG_SCALAR_TO(name##_scalar, op, T, T, int16_t, belay_reg_shift_amount(value))
#define BELAY_C_REG_SHIFTS(name, op)                    \
  BELAY_C_8_BITS(BELAY_C_REG_SHIFT, name, op, int8_t)   \
  BELAY_C_16_BITS(BELAY_C_REG_SHIFT, name, op, int16_t) \
  BELAY_C_32_BITS(BELAY_C_REG_SHIFT, name, op, int32_t)
BELAY_C_REG_SHIFTS(asc_shiftleft, SHIFT_LEFT)
BELAY_C_REG_SHIFTS(asc_shiftright, SHIFT_RIGHT)

// dst is a mask.
#define BELAY_C_REG_COMPARISON(name, op, T) \
  BELAY_C_REG_MIXED(name, op, bool, T, T) BELAY_C_REG_SCALAR_TO(name##_scalar, op, bool, T, BELAY_C_SCALAR(T), value)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_lt, LT)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_gt, GT)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_eq, EQ)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_le, LE)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_ge, GE)
BELAY_C_ELEMENTS(BELAY_C_REG_COMPARISON, asc_ne, NE)

// To an integral value of the same type.
#define BELAY_C_REG_ROUND(name, rounding, T) BELAY_C_REG_MAP(name, ROUND, rounding, T, T)
BELAY_C_ALL_FLOATS(BELAY_C_REG_ROUND, asc_rint, BELAY_RN)
BELAY_C_ALL_FLOATS(BELAY_C_REG_ROUND, asc_floor, BELAY_RD)
BELAY_C_ALL_FLOATS(BELAY_C_REG_ROUND, asc_ceil, BELAY_RU)
BELAY_C_ALL_FLOATS(BELAY_C_REG_ROUND, asc_round, BELAY_RNA)
BELAY_C_ALL_FLOATS(BELAY_C_REG_ROUND, asc_trunc, BELAY_RZ)

// The results lead dst. An extreme of a whole register comes with its index, in lane 1.
#define BELAY_C_REG_SUMS(name, op)               \
  BELAY_C_FLOATS(BELAY_C_REG_UNARY, name, op)    \
  BELAY_C_32_BITS(BELAY_C_REG_UNARY, name, op)   \
  BELAY_C_REG_MAP(name, op, 0, int32_t, int16_t) \
  BELAY_C_REG_MAP(name, op, 0, uint32_t, uint16_t)
BELAY_C_REG_SUMS(asc_reduce_sum, REDUCE_SUM)
BELAY_C_REG_SUMS(asc_reduce_sum_datablock, BLOCK_SUM)
BELAY_C_REDUCIBLE(BELAY_C_REG_UNARY, asc_reduce_max, REDUCE_MAX)
BELAY_C_REDUCIBLE(BELAY_C_REG_UNARY, asc_reduce_min, REDUCE_MIN)
BELAY_C_REDUCIBLE(BELAY_C_REG_UNARY, asc_reduce_max_datablock, BLOCK_MAX)
BELAY_C_REDUCIBLE(BELAY_C_REG_UNARY, asc_reduce_min_datablock, BLOCK_MIN)
BELAY_C_FLOATS(BELAY_C_REG_UNARY, asc_pair_reduce_sum, PAIR_SUM)

// These add to dst.
BELAY_C_REG_MAP(asc_frequency_histogram_bin0, HISTOGRAM, 0, uint16_t, uint8_t)
BELAY_C_REG_MAP(asc_frequency_histogram_bin1, HISTOGRAM, 1, uint16_t, uint8_t)
BELAY_C_REG_MAP(asc_cumulative_histogram_bin0, CUMULATIVE_HISTOGRAM, 0, uint16_t, uint8_t)
BELAY_C_REG_MAP(asc_cumulative_histogram_bin1, CUMULATIVE_HISTOGRAM, 1, uint16_t, uint8_t)

/// The low and the high word of each product.
#define BELAY_C_REG_LONG_PRODUCT(name, T)                                                                           \
  BELAY_C_REG(                                                                                                      \
      name, (BELAY_C_DST(T, dst0), BELAY_C_DST(T, dst1), BELAY_C_SRC(T, src0), BELAY_C_SRC(T, src1), BELAY_C_MASK), \
      belay_reg_compute_two(belay_form(BELAY_REG_MUL, BELAY_##T, 0, 0), BELAY_C_AT(dst0),                           \
                            belay_form(BELAY_REG_MUL_HIGH, BELAY_##T, 0, 0), BELAY_C_AT(dst1), &src0, &src1, &mask))
BELAY_C_32_BITS(BELAY_C_REG_LONG_PRODUCT, asc_mull)

/// A subtraction carries unless it borrows.
#define BELAY_C_REG_CARRYING(name, subtracts, T)                                                                 \
  BELAY_C_REG(name,                                                                                              \
              (BELAY_C_OUT(vector_bool, carry), BELAY_C_DST(T, dst), BELAY_C_SRC(T, src0), BELAY_C_SRC(T, src1), \
               BELAY_C_MASK),                                                                                    \
              belay_reg_carry(subtracts, BELAY_C_AT(carry), BELAY_C_AT(dst), &src0, &src1, 0, &mask))            \
  BELAY_C_REG(name##c,                                                                                           \
              (BELAY_C_OUT(vector_bool, carry), BELAY_C_DST(T, dst), BELAY_C_SRC(T, src0), BELAY_C_SRC(T, src1), \
               BELAY_C_IN(vector_bool, carry_src), BELAY_C_MASK),                                                \
              belay_reg_carry(subtracts, BELAY_C_AT(carry), BELAY_C_AT(dst), &src0, &src1, &carry_src, &mask))
BELAY_C_32_BITS(BELAY_C_REG_CARRYING, asc_add, false)
BELAY_C_32_BITS(BELAY_C_REG_CARRYING, asc_sub, true)

/// From or to the even halves, or with _v2 the odd ones.
#define BELAY_C_REG_WITH_HALVES(suffix, part)                                                                 \
  BELAY_C_REG(asc_exp_sub##suffix,                                                                            \
              (BELAY_C_DST(float, dst), BELAY_C_SRC(half, src0), BELAY_C_SRC(half, src1), BELAY_C_MASK),      \
              belay_reg_exp_sub_of_halves(part, 0, BELAY_C_AT(dst), &src0, &src1, &mask))                     \
  BELAY_C_REG(asc_muls##suffix, (BELAY_C_DST(half, dst), BELAY_C_SRC(float, src), float value, BELAY_C_MASK), \
              belay_reg_scale_to_halves(part, BELAY_C_AT(dst), &src, value, &mask))
BELAY_C_REG_WITH_HALVES(, 0)
BELAY_C_REG_WITH_HALVES(_v2, 1)
