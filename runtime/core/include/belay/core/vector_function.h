// What a vector function calls, from either API. Valid C11 and C++17. A width is that of one element, in bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "belay/export.h"
#include "belay/isa/register_ops.h"

#ifdef __cplusplus
#define BELAY_REG_API extern "C" BELAY_API
#else
#define BELAY_REG_API BELAY_API
#endif

/// In bytes. `step` is what the innermost loop adds.
typedef struct belay_reg_address {
  uint32_t offset, step;
} belay_reg_address;

/// The device keeps a partial block here. Belay moves every byte at once, and keeps only where the stream of unaligned
/// accesses stands, for the checker.
typedef struct belay_reg_stream {
  uintptr_t next;
} belay_reg_stream;

/// Returns false on a cube core, which skips the function. Functions may nest.
BELAY_REG_API bool belay_enter_vector_function(void);
BELAY_REG_API void belay_leave_vector_function(const bool* has_entered);

/// A null mask makes every lane active. dst may be any of the other operands.
BELAY_REG_API void belay_reg_compute(belay_reg_form form, void* dst, const void* a, const void* b,
                                     const belay_mask* mask);
/// Two results of the same operands, either of which they may replace.
BELAY_REG_API void belay_reg_compute_two(belay_reg_form first, void* dst0, belay_reg_form second, void* dst1,
                                         const void* a, const void* b, const belay_mask* mask);
BELAY_REG_API void belay_reg_convert(belay_reg_conversion conversion, void* dst, const void* src,
                                     const belay_mask* mask);
/// On 32-bit lanes. A subtraction carries unless it borrows. `carry_in` may be null.
BELAY_REG_API void belay_reg_carry(bool subtracts, belay_mask* carry, void* dst, const void* a, const void* b,
                                   const belay_mask* carry_in, const belay_mask* mask);
/// dst = exp(a - b) in float, from one half of each 32-bit lane.
BELAY_REG_API void belay_reg_exp_sub_of_halves(uint8_t part, uint8_t flags, void* dst, const void* a, const void* b,
                                               const belay_mask* mask);
/// dst = src * factor in float, rounded away from zero on ties into one half of each lane.
BELAY_REG_API void belay_reg_scale_to_halves(uint8_t part, void* dst, const void* src, float factor,
                                             const belay_mask* mask);
/// The lanes that SetVectorMask has set.
BELAY_REG_API belay_mask belay_reg_vector_mask(uint32_t width);

/// `second` is null unless the layout is BELAY_REG_INTERLEAVED.
BELAY_REG_API void belay_reg_load(belay_reg_layout layout, uint32_t width, void* dst, void* second, const void* src);
BELAY_REG_API void belay_reg_store(belay_reg_layout layout, uint32_t width, void* dst, const void* src,
                                   const void* second, const belay_mask* mask);
/// The blocks lie `stride` blocks apart. One without an active lane is not touched, and loads as zeros.
BELAY_REG_API void belay_reg_load_blocks(uint32_t width, void* dst, const void* src, uint32_t stride,
                                         const belay_mask* mask);
BELAY_REG_API void belay_reg_store_blocks(uint32_t width, void* dst, const void* src, uint32_t stride,
                                          const belay_mask* mask);

/// A lane is as wide as an element or an index, whichever is wider. Indices count elements.
BELAY_REG_API void belay_reg_gather(uint32_t width, uint32_t index_width, void* dst, const void* base,
                                    const void* indices, const belay_mask* mask);
BELAY_REG_API void belay_reg_scatter(uint32_t width, uint32_t index_width, void* base, const void* src,
                                     const void* indices, const belay_mask* mask);
/// Eight 32-bit offsets in bytes, and the first eight 32-bit lanes of the mask.
BELAY_REG_API void belay_reg_gather_blocks(void* dst, const void* base, const void* offsets, const belay_mask* mask);

BELAY_REG_API void belay_reg_begin_loads(belay_reg_stream* stream, const void* src);
/// The next load of the stream starts `step` bytes further on. A null stream stands for one of this load alone.
BELAY_REG_API void belay_reg_load_unaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src,
                                            uint32_t step);
BELAY_REG_API void belay_reg_store_unaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src,
                                             uint64_t bytes);
/// At `base` plus the address, which then moves on by `increment` elements.
BELAY_REG_API void belay_reg_load_at_address(belay_reg_stream* stream, uint32_t width, void* dst, const void* base,
                                             belay_reg_address* address, uint32_t increment);
/// Stores one step of the address, which then moves past it.
BELAY_REG_API void belay_reg_store_at_address(belay_reg_stream* stream, uint32_t width, void* base, const void* src,
                                              belay_reg_address* address);
/// One bit for each lane.
BELAY_REG_API void belay_reg_store_lane_bits(belay_reg_stream* stream, uint32_t width, void* dst,
                                             const belay_mask* src);
/// `end` is where the kernel says that the stream ends.
BELAY_REG_API void belay_reg_end_stores(const belay_reg_stream* stream, const void* end);

// The AR register counts the bytes that have been squeezed and stored.
BELAY_REG_API void belay_reg_squeeze_for_store(uint8_t type, void* dst, const void* src, const belay_mask* mask);
BELAY_REG_API void belay_reg_store_squeezed(belay_reg_stream* stream, uint32_t width, void* base, const void* src,
                                            bool advances);
BELAY_REG_API int64_t belay_reg_squeezed_bytes(void);
BELAY_REG_API void belay_reg_clear_squeezed_bytes(void);

/// Each argument is a set of BELAY_VECTOR_STORES and its kin.
BELAY_REG_API void belay_reg_barrier(uint8_t earlier, uint8_t later);

/// Every `period`-th of the first `count` lanes.
static inline belay_mask belay_mask_of_lanes(uint32_t width, uint32_t count, uint32_t period) {
  const uint32_t end = count < BELAY_REG_BYTES / width ? count * width : (uint32_t)BELAY_REG_BYTES;
  belay_mask mask = {{0, 0, 0, 0}};
  if (period != 1) {
    for (uint32_t bit = 0; bit < end; bit += period * width) mask.words[bit / 64] |= (uint64_t)1 << bit % 64;
    return mask;
  }
  const uint64_t all = UINT64_MAX / ((1U << width) - 1);
  for (uint32_t i = 0; i < 4; ++i) {
    mask.words[i] = end >= 64 * i + 64 ? all : end > 64 * i ? all & (((uint64_t)1 << end % 64) - 1) : 0;
  }
  return mask;
}

/// The first `*remaining` lanes, which it then takes from that count.
static inline belay_mask belay_mask_of_remaining(uint32_t width, uint32_t* remaining) {
  const uint32_t lanes = BELAY_REG_BYTES / width, count = *remaining;
  *remaining = count > lanes ? count - lanes : 0;
  return count >= lanes ? belay_mask_of_lanes(width, lanes, 1) : belay_mask_of_lanes(width, count, 1);
}

/// `pattern` is a MaskPattern, or one of the compiler's PAT_ constants.
static inline belay_mask belay_mask_of_pattern(uint32_t width, uint32_t pattern) {
  const uint32_t lanes = BELAY_REG_BYTES / width;
  const uint32_t counts[16] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4, 0, 0};
  return belay_mask_of_lanes(width, counts[pattern % 16], pattern == 10 ? 3 : pattern == 11 ? 4 : 1);
}

/// Fits any lane. A negative amount shifts the other way.
static inline int8_t belay_reg_shift_amount(int64_t bits) { return (int8_t)(bits < -64 ? -64 : bits > 64 ? 64 : bits); }

/// The hardware has 16 bits for a stride in blocks.
static inline uint32_t belay_reg_block_bytes(uint32_t blocks) { return (blocks & 0xFFFF) * 32; }
