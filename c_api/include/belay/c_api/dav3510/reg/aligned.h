// Register loads and stores at aligned addresses.
//
// Each comes with no offset, with one in elements or in an addr_reg, and as NAME_postupdate, which moves the pointer on
// by its offset afterwards. The offset of a mask counts bytes.
#pragma once

#include "belay/c_api/dav3510/reg/detail/forms.h"

BELAY_C_INLINE void asc_mem_bar(MEM_TYPE mem_type) { belay_reg_barrier(mem_type >> 4, mem_type & 15); }

/// What belay-cc turns asc_update_addr_reg_b8, _b16 and _b32 into. It supplies the counters of the enclosing loops,
/// innermost first, which the device keeps in hardware.
static inline addr_reg belay_address_in_loops(uint32_t width, uint32_t index0, uint32_t index1, uint32_t index2,
                                              uint32_t index3, uint32_t stride0, uint32_t stride1, uint32_t stride2,
                                              uint32_t stride3) {
  const addr_reg address = {width * (index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3),
                            width * stride0};
  return address;
}

#define BELAY_C_UNWRAP(...) __VA_ARGS__

/// `before`, `between` and `after` are the parameters around the pointer and the offset. `access` uses the address
/// `at`.
#define BELAY_C_ADDRESSINGS(name, post_name, T, unit, before, between, after, access)                              \
  BELAY_C_REG(name, (BELAY_C_UNWRAP before T * at BELAY_C_UNWRAP between BELAY_C_UNWRAP after), access)            \
  BELAY_C_REG(name, (BELAY_C_UNWRAP before T * base BELAY_C_UNWRAP between, int32_t offset BELAY_C_UNWRAP after),  \
              void* at = BELAY_C_SHIFTED(base, offset * (intptr_t)unit);                                           \
              access)                                                                                              \
  BELAY_C_REG(name, (BELAY_C_UNWRAP before T * base BELAY_C_UNWRAP between, addr_reg offset BELAY_C_UNWRAP after), \
              void* at = BELAY_C_SHIFTED(base, offset.offset);                                                     \
              access)                                                                                              \
  BELAY_C_REG(                                                                                                     \
      post_name,                                                                                                   \
      (BELAY_C_UNWRAP before BELAY_C_OUT(T*, base) BELAY_C_UNWRAP between, int32_t offset BELAY_C_UNWRAP after),   \
      void* at = BELAY_C_STORE(base);                                                                              \
      access; BELAY_C_ADVANCE(T, base, offset * (intptr_t)unit))

/// A lane of the register is `ratio` times as wide as T.
#define BELAY_C_LOAD(name, layout, ratio, T)                                                  \
  BELAY_C_ADDRESSINGS(name, name##_postupdate, T, sizeof(T), (BELAY_C_DST(T, dst), ), (), (), \
                      belay_reg_load(BELAY_REG_##layout, ratio * sizeof(T), BELAY_C_AT(dst), 0, at))
BELAY_C_UP_TO_B64(BELAY_C_LOAD, asc_loadalign, WHOLE, 1)
BELAY_C_UP_TO_B32(BELAY_C_LOAD, asc_loadalign_brc_elem, ONE_ELEMENT, 1)
BELAY_C_UP_TO_B32(BELAY_C_LOAD, asc_loadalign_brc_datablock, ONE_BLOCK, 1)
BELAY_C_LANES(BELAY_C_LOAD, asc_loadalign_brc_elem2datablock, ELEMENT_PER_BLOCK, 1)
BELAY_C_UP_TO_B16(BELAY_C_LOAD, asc_loadalign_upsample, UPSAMPLED, 1)
BELAY_C_UP_TO_B16(BELAY_C_LOAD, asc_loadalign_downsample, DOWNSAMPLED, 1)
BELAY_C_UP_TO_B32(BELAY_C_LOAD, asc_loadalign_unpack, HALVES, 2)
BELAY_C_B8(BELAY_C_LOAD, asc_loadalign_unpack4, QUARTERS, 4)

#define BELAY_C_LOAD_TWO(name, T)                                                                                    \
  BELAY_C_ADDRESSINGS(name, name##_postupdate, T, sizeof(T), (BELAY_C_DST(T, dst0), BELAY_C_DST(T, dst1), ), (), (), \
                      belay_reg_load(BELAY_REG_INTERLEAVED, sizeof(T), BELAY_C_AT(dst0), BELAY_C_AT(dst1), at))
BELAY_C_UP_TO_B32(BELAY_C_LOAD_TWO, asc_loadalign_deintlv)

#define BELAY_C_STORE_MASKED(name, layout, T)                                                               \
  BELAY_C_ADDRESSINGS(name, name##_postupdate, T, sizeof(T), (), (, BELAY_C_SRC(T, src)), (, BELAY_C_MASK), \
                      belay_reg_store(BELAY_REG_##layout, sizeof(T), at, &src, 0, &mask))
BELAY_C_UP_TO_B32(BELAY_C_STORE_MASKED, asc_storealign, WHOLE)
BELAY_C_LANES(BELAY_C_STORE_MASKED, asc_storealign_pack, HALVES)
BELAY_C_B64(BELAY_C_STORE_MASKED, asc_storealign_pack, HALVES)
BELAY_C_B32(BELAY_C_STORE_MASKED, asc_storealign_pack_quarter, QUARTERS)

#define BELAY_C_STORE_UNMASKED(unused, T)                                                                           \
  BELAY_C_ADDRESSINGS(asc_storealign_1st, asc_storealign_1st_postupdate, T, sizeof(T), (), (, BELAY_C_SRC(T, src)), \
                      (), belay_reg_store(BELAY_REG_ONE_ELEMENT, sizeof(T), at, &src, 0, 0))                        \
  BELAY_C_ADDRESSINGS(asc_storealign_intlv, asc_storealign_intlv_postupdate, T, sizeof(T), (),                      \
                      (, BELAY_C_SRC(T, src0), BELAY_C_SRC(T, src1)), (),                                           \
                      belay_reg_store(BELAY_REG_INTERLEAVED, sizeof(T), at, &src0, &src1, 0))
BELAY_C_UP_TO_B32(BELAY_C_STORE_UNMASKED, )

#define BELAY_C_LOAD_MASK(name, layout)                                                         \
  BELAY_C_ADDRESSINGS(name, name##_postupdate, uint32_t, 1, (BELAY_C_DST(bool, dst), ), (), (), \
                      belay_reg_load(BELAY_MASK_##layout, 1, BELAY_C_AT(dst), 0, at))
BELAY_C_LOAD_MASK(asc_loadalign, WHOLE)
BELAY_C_LOAD_MASK(asc_loadalign_upsample, HALVES)
BELAY_C_LOAD_MASK(asc_loadalign_downsample, DOWNSAMPLED)

#define BELAY_C_STORE_MASK(name, layout, T)                                              \
  BELAY_C_ADDRESSINGS(name, name##_postupdate, T, 1, (), (, BELAY_C_SRC(bool, src)), (), \
                      belay_reg_store(BELAY_MASK_##layout, 1, at, &src, 0, 0))
#define BELAY_C_STORE_MASKS(name, layout) \
  BELAY_C_STORE_MASK(name, layout, uint8_t) BELAY_C_WORDS(BELAY_C_STORE_MASK, name, layout)
BELAY_C_STORE_MASKS(asc_storealign, WHOLE)
BELAY_C_STORE_MASKS(asc_storealign_pack, HALVES)

/// Eight blocks at a stride. Both strides count blocks, and `repeat_stride` is the offset.
#define BELAY_C_BLOCK_STRIDES uint16_t block_stride, uint16_t repeat_stride, BELAY_C_MASK
#define BELAY_C_BLOCKS(unused, T)                                                                                     \
  BELAY_C_REG(asc_loadalign, (BELAY_C_DST(T, dst), T * src, BELAY_C_BLOCK_STRIDES),                                   \
              belay_reg_load_blocks(sizeof(T), BELAY_C_AT(dst), BELAY_C_SHIFTED(src, 32 * repeat_stride),             \
                                    block_stride, &mask))                                                             \
  BELAY_C_REG(asc_loadalign_postupdate, (BELAY_C_DST(T, dst), BELAY_C_OUT(T*, src), BELAY_C_BLOCK_STRIDES),           \
              belay_reg_load_blocks(sizeof(T), BELAY_C_AT(dst), BELAY_C_STORE(src), block_stride, &mask);             \
              BELAY_C_ADVANCE(T, src, 32 * repeat_stride))                                                            \
  BELAY_C_REG(asc_storealign, (T * dst, BELAY_C_SRC(T, src), BELAY_C_BLOCK_STRIDES),                                  \
              belay_reg_store_blocks(sizeof(T), BELAY_C_SHIFTED(dst, 32 * repeat_stride), &src, block_stride, &mask)) \
  BELAY_C_REG(asc_storealign_postupdate, (BELAY_C_OUT(T*, dst), BELAY_C_SRC(T, src), BELAY_C_BLOCK_STRIDES),          \
              belay_reg_store_blocks(sizeof(T), BELAY_C_STORE(dst), &src, block_stride, &mask);                       \
              BELAY_C_ADVANCE(T, dst, 32 * repeat_stride))
BELAY_C_UP_TO_B64(BELAY_C_BLOCKS, )

// Deprecated spellings.
#define asc_loadalign_brc asc_loadalign_brc_elem
#define asc_loadalign_brc_postupdate asc_loadalign_brc_elem_postupdate
#define asc_loadalign_brc_v2 asc_loadalign_brc_datablock
#define asc_loadalign_brc_postupdate_v2 asc_loadalign_brc_datablock_postupdate
#define asc_loadalign_brc_v3 asc_loadalign_brc_elem2datablock
#define asc_loadalign_brc_postupdate_v3 asc_loadalign_brc_elem2datablock_postupdate
#define asc_loadalign_unpack_v2 asc_loadalign_unpack4
#define asc_loadalign_unpack_postupdate_v2 asc_loadalign_unpack4_postupdate
#define asc_storealign_pack_v2 asc_storealign_pack_quarter
#define asc_storealign_pack_postupdate_v2 asc_storealign_pack_quarter_postupdate
