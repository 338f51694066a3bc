// The operations of dav-3510 on 256-byte registers. Valid C11 and C++17.
//
// Unlike an instruction, an operation has no descriptor and no footprint: either would cost more than its work.
#pragma once

#include <stdint.h>

enum { BELAY_REG_BYTES = 256 };

/// A bit for each byte of a register. A lane is active if the bit of its first byte is set.
typedef struct belay_mask {
  uint64_t words[4];
} belay_mask;

/// The operands are called dst, a, b and mask.
typedef enum {
  // Lane by lane. An inactive lane of dst becomes zero, or keeps its value under BELAY_REG_MERGES.
  BELAY_REG_MOVE,  ///< dst = b.
  BELAY_REG_NOT,
  BELAY_REG_AND,
  BELAY_REG_OR,
  BELAY_REG_XOR,
  BELAY_REG_SHIFT_LEFT,
  BELAY_REG_SHIFT_RIGHT,
  BELAY_REG_ADD,  ///< The first of those that saturation affects.
  BELAY_REG_SUB,
  BELAY_REG_MUL,
  BELAY_REG_MUL_HIGH,
  BELAY_REG_MUL_ADD_DST,  ///< dst = a * b + dst, rounded once.
  BELAY_REG_MUL_DST_ADD,  ///< dst = dst * a + b, rounded once.
  BELAY_REG_MAX,
  BELAY_REG_MIN,
  BELAY_REG_NEG,
  BELAY_REG_ABS,
  BELAY_REG_ABS_SUB,
  BELAY_REG_RELU,
  BELAY_REG_PRELU,
  BELAY_REG_ROUND,  ///< To an integral value. `option` is a belay_reg_rounding.
  BELAY_REG_DIV,    ///< The first of the iterative ones.
  BELAY_REG_SQRT,
  BELAY_REG_EXP,
  BELAY_REG_EXP_SUB,
  BELAY_REG_LN,
  BELAY_REG_LOG2,
  BELAY_REG_LOG10,

  // dst is a mask. The order is that of CMPMODE.
  BELAY_REG_LT,
  BELAY_REG_GT,
  BELAY_REG_EQ,
  BELAY_REG_LE,
  BELAY_REG_GE,
  BELAY_REG_NE,

  // Across the active lanes of a. The results lead dst, and zeros follow them.
  BELAY_REG_REDUCE_SUM,
  BELAY_REG_REDUCE_MAX,
  BELAY_REG_REDUCE_MIN,
  BELAY_REG_BLOCK_SUM,
  BELAY_REG_BLOCK_MAX,
  BELAY_REG_BLOCK_MIN,
  BELAY_REG_PAIR_SUM,
  BELAY_REG_SQUEEZE,

  BELAY_REG_SELECT,
  BELAY_REG_COUNT_ACTIVE,          ///< Each lane gets the number of active lanes below it.
  BELAY_REG_HISTOGRAM,             ///< Adds to dst. `option` is the half of the 256 bins.
  BELAY_REG_CUMULATIVE_HISTOGRAM,  ///< Likewise.

  // Without a mask.
  BELAY_REG_ARANGE,        ///< From the scalar b; descending if `option` is 1.
  BELAY_REG_LOOK_UP,       ///< dst[i] = a[b[i]], modulo the number of lanes.
  BELAY_REG_INTERLEAVE,    ///< `option` is the half of the result.
  BELAY_REG_DEINTERLEAVE,  ///< `option` is 0 for the even lanes of a and b, and 1 for the odd ones.
  BELAY_REG_PACK,          ///< The low half of each lane of a, into the half of dst that `option` names.
  BELAY_REG_UNPACK,        ///< The half of a that `option` names, into lanes twice as wide.
  BELAY_REG_MODULUS,       ///< Of complex numbers, into the first half of dst.

  // Every operand is a mask, and the type gives the width of a lane.
  BELAY_MASK_MOVE,
  BELAY_MASK_NOT,
  BELAY_MASK_AND,
  BELAY_MASK_OR,
  BELAY_MASK_XOR,
  BELAY_MASK_SELECT,
  BELAY_MASK_INTERLEAVE,
  BELAY_MASK_DEINTERLEAVE,
  BELAY_MASK_PACK,
  BELAY_MASK_UNPACK,
  BELAY_MASK_EXPAND,  ///< a is any bytes, whose bits each fill one lane. `option` skips that many masks' worth.

  BELAY_REG_OP_COUNT,
} belay_reg_op;

/// In the order of belay::detail::Rounding.
typedef enum { BELAY_RN, BELAY_RD, BELAY_RU, BELAY_RNA, BELAY_RZ, BELAY_RO, BELAY_RH } belay_reg_rounding;

enum {
  BELAY_REG_SCALAR = 1,      ///< b points to one element, which serves every lane.
  BELAY_REG_SUBNORMALS = 1,  ///< An iterative operation, which takes no scalar, keeps subnormals.
  BELAY_REG_MERGES = 2,
  BELAY_REG_SATURATES = 4,  ///< Of a conversion, unless the CTRL register overrules it.
};

typedef struct {
  uint8_t op;
  uint8_t type;  ///< The DataType of a.
  uint8_t flags;
  uint8_t option;
} belay_reg_form;

/// The narrower type takes one part of each lane of the wider. The mask selects among the elements of the source.
typedef struct {
  uint8_t dst_type, src_type;
  uint8_t flags;
  uint8_t rounding;
  uint8_t part;
} belay_reg_conversion;

/// How the elements of a register lie in UB.
typedef enum {
  BELAY_REG_WHOLE,
  BELAY_REG_ONE_ELEMENT,  ///< A load repeats it. A store ignores the mask.
  BELAY_REG_HALVES,       ///< UB has the low half of each lane.
  BELAY_REG_QUARTERS,     ///< UB has the low byte of each 32-bit lane.
  BELAY_REG_INTERLEAVED,  ///< Two registers. A store ignores the mask.
  BELAY_MASK_WHOLE,
  BELAY_MASK_HALVES,  ///< UB has every other bit. A load repeats each.
  // Loads alone.
  BELAY_REG_UPSAMPLED,
  BELAY_REG_DOWNSAMPLED,
  BELAY_REG_ONE_BLOCK,
  BELAY_REG_ELEMENT_PER_BLOCK,
  BELAY_MASK_DOWNSAMPLED,
} belay_reg_layout;

/// The kinds of access to UB that a barrier in a vector function orders, as bits.
enum {
  BELAY_VECTOR_STORES = 1,
  BELAY_VECTOR_LOADS = 2,
  BELAY_SCALAR_STORES = 4,
  BELAY_SCALAR_LOADS = 8,
  BELAY_VECTOR_ACCESSES = BELAY_VECTOR_STORES | BELAY_VECTOR_LOADS,
  BELAY_SCALAR_ACCESSES = BELAY_SCALAR_STORES | BELAY_SCALAR_LOADS,
};
