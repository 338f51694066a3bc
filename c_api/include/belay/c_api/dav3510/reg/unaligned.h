// Register loads and stores that need only the alignment of their elements, in streams or at indices.
#pragma once

#include "belay/c_api/dav3510/reg/detail/forms.h"

#define BELAY_C_STREAM BELAY_C_OUT(vector_align, stream)

/// asc_loadunalign_pre starts a stream.
#define BELAY_C_UNALIGNED_LOADS(unused, T)                                                                             \
  BELAY_C_REG(asc_load, (BELAY_C_DST(T, dst), T * src),                                                                \
              belay_reg_load_unaligned(0, sizeof(T), BELAY_C_AT(dst), src, 0))                                         \
  BELAY_C_REG(asc_loadunalign_pre, (BELAY_C_STREAM, T * src), belay_reg_begin_loads(BELAY_C_AT(stream), src))          \
  BELAY_C_REG(asc_loadunalign_pre, (BELAY_C_STREAM, T * src, addr_reg offset),                                         \
              belay_reg_begin_loads(BELAY_C_AT(stream), BELAY_C_SHIFTED(src, offset.offset)))                          \
  BELAY_C_REG(asc_loadunalign, (BELAY_C_DST(T, dst), BELAY_C_STREAM, T * src),                                         \
              belay_reg_load_unaligned(BELAY_C_AT(stream), sizeof(T), BELAY_C_AT(dst), src, BELAY_REG_BYTES))          \
  BELAY_C_REG(                                                                                                         \
      asc_loadunalign_postupdate, (BELAY_C_DST(T, dst), BELAY_C_STREAM, BELAY_C_OUT(T*, src), uint32_t count),         \
      belay_reg_load_unaligned(BELAY_C_AT(stream), sizeof(T), BELAY_C_AT(dst), BELAY_C_STORE(src), count * sizeof(T)); \
      BELAY_C_STORE(src) += count)                                                                                     \
  BELAY_C_REG(                                                                                                         \
      asc_loadunalign_postupdate,                                                                                      \
      (BELAY_C_DST(T, dst), BELAY_C_STREAM, T * src, BELAY_C_OUT(addr_reg, offset), uint32_t increment),               \
      belay_reg_load_at_address(BELAY_C_AT(stream), sizeof(T), BELAY_C_AT(dst), src, BELAY_C_AT(offset), increment))
BELAY_C_UP_TO_B64(BELAY_C_UNALIGNED_LOADS, )

/// Without a count, a store takes what asc_squeeze_with_status has kept. asc_storeunalign_post ends a stream, at the
/// address that its arguments add up to.
#define BELAY_C_UNALIGNED_STORES(unused, T)                                                                          \
  BELAY_C_REG(asc_store, (T * dst, BELAY_C_SRC(T, src)),                                                             \
              belay_reg_store_unaligned(0, sizeof(T), dst, &src, BELAY_REG_BYTES))                                   \
  BELAY_C_REG(asc_store, (T * dst, BELAY_C_SRC(T, src), uint32_t count),                                             \
              belay_reg_store_unaligned(0, sizeof(T), dst, &src, count * sizeof(T)))                                 \
  BELAY_C_REG(asc_storeunalign, (T * dst, BELAY_C_STREAM, BELAY_C_SRC(T, src), uint32_t count),                      \
              belay_reg_store_unaligned(BELAY_C_AT(stream), sizeof(T), dst, &src, count * sizeof(T)))                \
  BELAY_C_REG(asc_storeunalign_postupdate,                                                                           \
              (BELAY_C_OUT(T*, dst), BELAY_C_STREAM, BELAY_C_SRC(T, src), uint32_t count),                           \
              belay_reg_store_unaligned(BELAY_C_AT(stream), sizeof(T), BELAY_C_STORE(dst), &src, count * sizeof(T)); \
              BELAY_C_STORE(dst) += count)                                                                           \
  BELAY_C_REG(asc_storeunalign_postupdate, (T * dst, BELAY_C_STREAM, BELAY_C_SRC(T, src)),                           \
              belay_reg_store_squeezed(BELAY_C_AT(stream), sizeof(T), dst, &src, true))                              \
  BELAY_C_REG(asc_storeunalign_postupdate,                                                                           \
              (T * dst, BELAY_C_STREAM, BELAY_C_SRC(T, src), BELAY_C_OUT(addr_reg, count)),                          \
              belay_reg_store_at_address(BELAY_C_AT(stream), sizeof(T), dst, &src, BELAY_C_AT(count)))               \
  BELAY_C_REG(asc_storeunalign_post, (T * dst, BELAY_C_IN(vector_align, stream), int32_t offset),                    \
              belay_reg_end_stores(&stream, dst + offset))                                                           \
  BELAY_C_REG(asc_storeunalign_post, (T * dst, BELAY_C_IN(vector_align, stream), addr_reg offset),                   \
              belay_reg_end_stores(&stream, BELAY_C_SHIFTED(dst, offset.offset)))                                    \
  BELAY_C_REG(asc_storeunalign_post, (T * dst, BELAY_C_IN(vector_align, stream)),                                    \
              belay_reg_end_stores(&stream, BELAY_C_SHIFTED(dst, belay_reg_squeezed_bytes())))                       \
  BELAY_C_REG(asc_storeunalign_post_postupdate,                                                                      \
              (BELAY_C_OUT(T*, dst), BELAY_C_IN(vector_align, stream), int32_t offset),                              \
              belay_reg_end_stores(&stream, BELAY_C_STORE(dst));                                                     \
              BELAY_C_STORE(dst) += offset)
BELAY_C_UP_TO_B64(BELAY_C_UNALIGNED_STORES, )

/// One bit for each lane of T.
#define BELAY_C_STORE_LANE_BITS(name, T)                                                          \
  BELAY_C_REG(name, (BELAY_C_OUT(T*, dst), BELAY_C_STREAM, BELAY_C_SRC(bool, src)),               \
              belay_reg_store_lane_bits(BELAY_C_AT(stream), sizeof(T), BELAY_C_STORE(dst), &src); \
              BELAY_C_ADVANCE(T, dst, sizeof(src) / sizeof(T)))
BELAY_C_STORE_LANE_BITS(asc_storeunalign_postupdate, uint8_t)
BELAY_C_WORDS(BELAY_C_STORE_LANE_BITS, asc_storeunalign_postupdate)

/// Indices count elements. An element that is narrower than its index fills the low part of a lane.
#define BELAY_C_GATHER_TO(D, Index, T)                                                             \
  BELAY_C_REG(asc_gather, (BELAY_C_DST(D, dst), T * src, BELAY_C_SRC(Index, index), BELAY_C_MASK), \
              belay_reg_gather(sizeof(T), sizeof(Index), BELAY_C_AT(dst), src, &index, &mask))
#define BELAY_C_REG_GATHER(Index, T) BELAY_C_GATHER_TO(T, Index, T)
BELAY_C_GATHER_TO(int16_t, uint16_t, int8_t)
BELAY_C_GATHER_TO(uint16_t, uint16_t, uint8_t)
BELAY_C_FP8(BELAY_C_REG_GATHER, uint16_t)
BELAY_C_B16(BELAY_C_REG_GATHER, uint16_t)
BELAY_C_LANES(BELAY_C_REG_GATHER, uint32_t)

/// The second order of parameters is deprecated.
#define BELAY_C_SCATTER(Index, T)                                                                   \
  BELAY_C_REG(asc_scatter, (T * dst, BELAY_C_SRC(T, src), BELAY_C_SRC(Index, index), BELAY_C_MASK), \
              belay_reg_scatter(sizeof(T), sizeof(Index), dst, &src, &index, &mask))                \
  BELAY_C_REG(asc_scatter, (BELAY_C_SRC(T, src), T * dst, BELAY_C_SRC(Index, index), BELAY_C_MASK), \
              asc_scatter(dst, src, index, mask))
BELAY_C_8_BITS(BELAY_C_SCATTER, uint16_t)
BELAY_C_B16(BELAY_C_SCATTER, uint16_t)
BELAY_C_B32(BELAY_C_SCATTER, uint32_t)

/// The first eight lanes of `index` are offsets in bytes, and the mask is that of `index`.
#define BELAY_C_GATHER_BLOCKS(name, T)                                                          \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), T * src, BELAY_C_SRC(uint32_t, index), BELAY_C_MASK), \
              belay_reg_gather_blocks(BELAY_C_AT(dst), src, &index, &mask))                     \
  BELAY_C_REG(name, (BELAY_C_DST(T, dst), T * src, BELAY_C_SRC(uint32_t, index)),               \
              belay_reg_gather_blocks(BELAY_C_AT(dst), src, &index, 0))
BELAY_C_UP_TO_B64(BELAY_C_GATHER_BLOCKS, asc_gather_datablock)
