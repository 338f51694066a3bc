// The lists of strides that the vector intrinsics take, and the statements that issue an instruction with them.
#pragma once

#include "belay/c_api/detail/library.h"

/// The statement for a vector instruction, whose belay_vector_call is given as a list in parentheses.
#define BELAY_C_UNPARENTHESISE(...) __VA_ARGS__
#define BELAY_C_REPEATED(operands, repeats, dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat) \
  const belay_vector_call call = {BELAY_C_UNPARENTHESISE operands};                                                  \
  const belay_strides strides = {{dst_block, src0_block, src1_block}, {dst_repeat, src0_repeat, src1_repeat}};       \
  belay_vector_repeat(&call, repeats, &strides)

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
