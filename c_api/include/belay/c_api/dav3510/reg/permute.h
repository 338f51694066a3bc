// Register calls that fill lanes or move them, and those on masks.
#pragma once

#include "belay/c_api/dav3510/reg/arithmetic.h"

#define BELAY_C_REG_COPY(name, T)                                             \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), BELAY_C_SRC(T, src), BELAY_C_MASK), \
              BELAY_C_COMPUTE(BELAY_REG_MOVE, T, BELAY_REG_MERGES, 0, dst, 0, &src, &mask))
/// Inactive lanes of dst keep their value.
BELAY_C_ELEMENTS(BELAY_C_REG_COPY, asc_copy)
BELAY_C_PATTERNS(BELAY_C_REG_BINARY, asc_select, SELECT)

#define BELAY_C_REG_FILLS(Value, T)                                                                               \
  BELAY_C_REG(asc_duplicate, (BELAY_C_DST(T, dst), BELAY_C_SRC(T, src), BELAY_C_MASK),                            \
              BELAY_C_COMPUTE(BELAY_REG_MOVE, T, BELAY_REG_SCALAR, 0, dst, 0, &src, &mask))                       \
  BELAY_C_REG(asc_duplicate_scalar, (BELAY_C_DST(T, dst), Value(T) value, BELAY_C_MASK), const T operand = value; \
              BELAY_C_COMPUTE(BELAY_REG_MOVE, T, BELAY_REG_SCALAR, 0, dst, 0, &operand, &mask))                   \
  BELAY_C_REG(asc_duplicate_scalar, (BELAY_C_DST(T, dst), Value(T) value), const T operand = value;               \
              BELAY_C_COMPUTE(BELAY_REG_MOVE, T, BELAY_REG_SCALAR, 0, dst, 0, &operand, 0))
#define BELAY_C_ITSELF(T) T
BELAY_C_ELEMENTS(BELAY_C_REG_FILLS, BELAY_C_SCALAR)
BELAY_C_FP8(BELAY_C_REG_FILLS, BELAY_C_ITSELF)

/// `value` is the least in either order.
#define BELAY_C_REG_ARANGE(name, descends, T)                                                 \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), BELAY_C_SCALAR(T) value), const T least = (T)value; \
              BELAY_C_COMPUTE(BELAY_REG_ARANGE, T, 0, descends, dst, 0, &least, 0))
BELAY_C_SIGNED(BELAY_C_REG_ARANGE, asc_arange, 0)
BELAY_C_SIGNED(BELAY_C_REG_ARANGE, asc_arange_descend, 1)

#define BELAY_C_REG_SHUFFLE_AS(name, op, T, Lane)                                                             \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst0), BELAY_C_DST(T, dst1), BELAY_C_SRC(T, src0), BELAY_C_SRC(T, src1)), \
              belay_reg_compute_two(belay_form(op, BELAY_##Lane, 0, 0), BELAY_C_AT(dst0),                     \
                                    belay_form(op, BELAY_##Lane, 0, 1), BELAY_C_AT(dst1), &src0, &src1, 0))
#define BELAY_C_REG_SHUFFLE(name, op, T) BELAY_C_REG_SHUFFLE_AS(name, op, T, T)
BELAY_C_PATTERNS(BELAY_C_REG_SHUFFLE, asc_intlv, BELAY_REG_INTERLEAVE)
BELAY_C_PATTERNS(BELAY_C_REG_SHUFFLE, asc_deintlv, BELAY_REG_DEINTERLEAVE)

/// dst[i] = src[index[i]], modulo the number of lanes.
#define BELAY_C_REG_LOOK_UP(Index, T)                                                            \
  BELAY_C_REG(asc_gather, (BELAY_C_DST(T, dst), BELAY_C_SRC(T, src), BELAY_C_SRC(Index, index)), \
              BELAY_C_COMPUTE(BELAY_REG_LOOK_UP, T, 0, 0, dst, &src, &index, 0))
BELAY_C_8_BITS(BELAY_C_REG_LOOK_UP, uint8_t)
BELAY_C_FP8(BELAY_C_REG_LOOK_UP, uint8_t)
BELAY_C_B16(BELAY_C_REG_LOOK_UP, uint16_t)
BELAY_C_B32(BELAY_C_REG_LOOK_UP, uint32_t)

/// These leave the size of what they keep for asc_storeunalign_postupdate.
#define BELAY_C_REG_SQUEEZE_FOR_STORE(name, T)                                \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), BELAY_C_SRC(T, src), BELAY_C_MASK), \
              belay_reg_squeeze_for_store(BELAY_##T, BELAY_C_AT(dst), &src, &mask))
BELAY_C_PATTERNS(BELAY_C_REG_SQUEEZE_FOR_STORE, asc_squeeze_with_status)
BELAY_C_PATTERNS(BELAY_C_REG_SQUEEZE_FOR_STORE, asc_squeeze_v2)
BELAY_C_PATTERNS(BELAY_C_REG_UNARY, asc_squeeze, SQUEEZE)
BELAY_C_INLINE int64_t asc_get_squeeze_status(void) { return belay_reg_squeezed_bytes(); }
BELAY_C_INLINE int64_t asc_get_ar_spr(void) { return asc_get_squeeze_status(); }
BELAY_C_INLINE void asc_clear_ar_spr(void) { belay_reg_clear_squeezed_bytes(); }

#define BELAY_C_REG_UNSQUEEZE(name, T)                   \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), BELAY_C_MASK), \
              BELAY_C_COMPUTE(BELAY_REG_COUNT_ACTIVE, T, 0, 0, dst, 0, 0, &mask))
BELAY_C_ALL_INTEGERS(BELAY_C_REG_UNSQUEEZE, asc_unsqueeze)

#define BELAY_C_REG_RESIZE(name, op, half, D, S) \
  BELAY_C_REG(name, (BELAY_C_DST(D, dst), BELAY_C_SRC(S, src)), BELAY_C_COMPUTE(op, S, 0, half, dst, &src, 0, 0))
#define BELAY_C_REG_PACKS(name, half)                                       \
  BELAY_C_16_BITS(BELAY_C_REG_RESIZE, name, BELAY_REG_PACK, half, uint8_t)  \
  BELAY_C_32_BITS(BELAY_C_REG_RESIZE, name, BELAY_REG_PACK, half, uint16_t) \
  BELAY_C_REG_RESIZE(name, BELAY_MASK_PACK, half, bool, bool)
BELAY_C_REG_PACKS(asc_pack_to_low, 0)
BELAY_C_REG_PACKS(asc_pack_to_high, 1)
BELAY_C_REG_PACKS(asc_pack, 0)
BELAY_C_REG_PACKS(asc_pack_v2, 1)

#define BELAY_C_REG_UNPACKS(name, half)                                \
  BELAY_C_REG_RESIZE(name, BELAY_REG_UNPACK, half, int16_t, int8_t)    \
  BELAY_C_REG_RESIZE(name, BELAY_REG_UNPACK, half, uint16_t, uint8_t)  \
  BELAY_C_REG_RESIZE(name, BELAY_REG_UNPACK, half, int32_t, int16_t)   \
  BELAY_C_REG_RESIZE(name, BELAY_REG_UNPACK, half, uint32_t, uint16_t) \
  BELAY_C_REG_RESIZE(name, BELAY_MASK_UNPACK, half, bool, bool)
BELAY_C_REG_UNPACKS(asc_unpack_lower, 0)
BELAY_C_REG_UNPACKS(asc_unpack_upper, 1)

// Masks, bit by bit.
#define BELAY_C_MASK_UNARY(name, op)                                                \
  BELAY_C_REG(name, (BELAY_C_DST(bool, dst), BELAY_C_SRC(bool, src), BELAY_C_MASK), \
              BELAY_C_COMPUTE(op, bool, 0, 0, dst, &src, 0, &mask))
#define BELAY_C_MASK_BINARY(name, op)                                                                         \
  BELAY_C_REG(name, (BELAY_C_DST(bool, dst), BELAY_C_SRC(bool, src0), BELAY_C_SRC(bool, src1), BELAY_C_MASK), \
              BELAY_C_COMPUTE(op, bool, 0, 0, dst, &src0, &src1, &mask))
BELAY_C_REG_RESIZE(asc_copy, BELAY_MASK_MOVE, 0, bool, bool)
BELAY_C_MASK_UNARY(asc_copy, BELAY_MASK_MOVE)
BELAY_C_MASK_UNARY(asc_not, BELAY_MASK_NOT)
BELAY_C_MASK_BINARY(asc_and, BELAY_MASK_AND)
BELAY_C_MASK_BINARY(asc_or, BELAY_MASK_OR)
BELAY_C_MASK_BINARY(asc_xor, BELAY_MASK_XOR)
BELAY_C_MASK_BINARY(asc_select, BELAY_MASK_SELECT)

/// src holds one bit for each lane, of several masks in a row. `part` picks one of them.
#define BELAY_C_MASK_FROM_BITS(name, T)                                          \
  BELAY_C_REG(name, (BELAY_C_DST(bool, dst), BELAY_C_SRC(T, src), int16_t part), \
              BELAY_C_COMPUTE(BELAY_MASK_EXPAND, T, 0, part & (8 * sizeof(T) - 1), dst, &src, 0, 0))
BELAY_C_WORDS(BELAY_C_MASK_FROM_BITS, asc_copy)

#define BELAY_C_MASKS_OF_WIDTH(bits)                                                     \
  BELAY_C_INLINE vector_bool asc_create_mask_b##bits(belay_mask_pattern pat_mode) {      \
    return belay_mask_of_pattern(bits / 8, pat_mode);                                    \
  }                                                                                      \
  BELAY_C_INLINE vector_bool asc_update_mask_b##bits(BELAY_C_OUT(uint32_t, value)) {     \
    return belay_mask_of_remaining(bits / 8, BELAY_C_AT(value));                         \
  }                                                                                      \
  BELAY_C_REG_SHUFFLE_AS(asc_intlv_b##bits, BELAY_MASK_INTERLEAVE, bool, uint##bits##_t) \
  BELAY_C_REG_SHUFFLE_AS(asc_deintlv_b##bits, BELAY_MASK_DEINTERLEAVE, bool, uint##bits##_t)
BELAY_C_MASKS_OF_WIDTH(8)
BELAY_C_MASKS_OF_WIDTH(16)
BELAY_C_MASKS_OF_WIDTH(32)

// The lanes that asc_set_vector_mask has set.
BELAY_C_INLINE vector_bool asc_get_mask_spr_b16(void) { return belay_reg_vector_mask(2); }
BELAY_C_INLINE vector_bool asc_get_mask_spr_b32(void) { return belay_reg_vector_mask(4); }

/// The bytes in a register.
BELAY_C_CONSTANT int64_t asc_get_vf_len(void) { return BELAY_REG_BYTES; }
