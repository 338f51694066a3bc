// The shapes that vector calls come in. Each takes a name, a belay_vector_op, and the types of dst and of the sources.
// It defines the form with a count and its _sync twin, and the form with repeats and strides, which obeys the mask.
#pragma once

#include "belay/c_api/detail/library.h"

#define BELAY_C_TWO_STRIDES                                                                         \
  uint8_t repeat, uint16_t dst_block_stride, uint16_t src_block_stride, uint16_t dst_repeat_stride, \
      uint16_t src_repeat_stride
#define BELAY_C_BY_TWO_STRIDES(operands) \
  BELAY_C_REPEATED(operands, repeat, dst_block_stride, src_block_stride, 0, dst_repeat_stride, src_repeat_stride, 0)

#define BELAY_C_THREE_STRIDES                                                                     \
  uint8_t repeat, uint8_t dst_block_stride, uint8_t src0_block_stride, uint8_t src1_block_stride, \
      uint8_t dst_repeat_stride, uint8_t src0_repeat_stride, uint8_t src1_repeat_stride
#define BELAY_C_BY_THREE_STRIDES(operands)                                                                      \
  BELAY_C_REPEATED(operands, repeat, dst_block_stride, src0_block_stride, src1_block_stride, dst_repeat_stride, \
                   src0_repeat_stride, src1_repeat_stride)

#define BELAY_C_REDUCE_STRIDES \
  uint8_t repeat, uint16_t dst_repeat_stride, uint16_t src_block_stride, uint16_t src_repeat_stride
#define BELAY_C_BY_REDUCE_STRIDES(operands) \
  BELAY_C_REPEATED(operands, repeat, 1, src_block_stride, 0, dst_repeat_stride, src_repeat_stride, 0)

#define BELAY_C_FORMS(name, ...) BELAY_C_NAMED_FORMS(asc_##name, __VA_ARGS__)
#define BELAY_C_NAMED_FORMS(name, STRIDES, operands, ...)                                              \
  BELAY_C_CALL_AND_SYNC(Vector, name, (__VA_ARGS__, uint32_t count), BELAY_C_COUNTED(operands, count)) \
  BELAY_C_CALL(Vector, name, (__VA_ARGS__, BELAY_C_##STRIDES), BELAY_C_BY_##STRIDES(operands))

#define BELAY_C_MIXED_UNARY(name, op, D, S) \
  BELAY_C_FORMS(name, TWO_STRIDES, (op, BELAY_##D, BELAY_##S, dst, src, 0, 0), D* dst, const S* src)
#define BELAY_C_MIXED_BINARY(name, op, D, S)                                                                \
  BELAY_C_FORMS(name, THREE_STRIDES, (op, BELAY_##D, BELAY_##S, dst, src0, src1, 0), D* dst, const S* src0, \
                const S* src1)
#define BELAY_C_MIXED_SCALAR(name, op, D, S, Value)                                                              \
  BELAY_C_FORMS(name, TWO_STRIDES, (op, BELAY_##D, BELAY_##S, dst, src, 0, (double)value), D* dst, const S* src, \
                BELAY_C_SCALAR(Value) value)

#define BELAY_C_UNARY(name, T) BELAY_C_MIXED_UNARY(name, belay_##name, T, T)
#define BELAY_C_BINARY(name, T) BELAY_C_MIXED_BINARY(name, belay_##name, T, T)
#define BELAY_C_WITH_SCALAR(name, T) BELAY_C_MIXED_SCALAR(name, belay_##name, T, T, T)
#define BELAY_C_SHIFT(name, T) BELAY_C_MIXED_SCALAR(name, belay_##name, T, T, int64_t)
#define BELAY_C_REDUCTION(name, op, T) \
  BELAY_C_FORMS(name, REDUCE_STRIDES, (op, BELAY_##T, BELAY_##T, dst, src, 0, 0), T* dst, const T* src)
