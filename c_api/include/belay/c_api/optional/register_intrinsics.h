// The few of the compiler's own spellings of register operations that production kernels mix with the API's.
#pragma once

#include "belay/c_api/dav3510/reg/types.h"

namespace belay::detail {

struct PostUpdate {};

template <uint8_t kFlags>
struct MergeMode {};

}  // namespace belay::detail

inline constexpr belay::detail::PostUpdate POST_UPDATE;
inline constexpr belay::detail::MergeMode<0> MODE_ZEROING;
inline constexpr belay::detail::MergeMode<BELAY_REG_MERGES> MODE_MERGING;

/// Orders a vector function's accesses to UB, as LocalMemBar does.
inline void mem_bar(MEM_TYPE type) { belay_reg_barrier(type >> 4, type & 15); }

#define BELAY_MASK_INTRINSICS(bits)                                                                                \
  inline vector_bool pset_b##bits(belay_mask_pattern pattern) { return belay_mask_of_pattern(bits / 8, pattern); } \
  inline vector_bool pge_b##bits(belay_mask_pattern pattern) { return pset_b##bits(pattern); }                     \
  inline vector_bool plt_b##bits(uint32_t& count, belay::detail::PostUpdate) {                                     \
    return belay_mask_of_remaining(bits / 8, &count);                                                              \
  }
/// These make a mask for lanes of 8, 16 or 32 bits. pset and pge take a pattern. plt activates the first `count` lanes,
/// and takes a register's worth from `count`.
///@{
BELAY_MASK_INTRINSICS(8)
BELAY_MASK_INTRINSICS(16)
BELAY_MASK_INTRINSICS(32)
///@}
#undef BELAY_MASK_INTRINSICS

#define BELAY_FILL_INTRINSIC(Vector, T)                                                                          \
  template <typename Value, uint8_t kFlags>                                                                      \
  void vdup(Vector& dst, Value value, const vector_bool& mask, belay::detail::MergeMode<kFlags>) {               \
    const std::enable_if_t<sizeof(Value) != 0, T> scalar(value);                                                 \
    belay_reg_compute({BELAY_REG_MOVE, BELAY_##T, kFlags | BELAY_REG_SCALAR, 0}, &dst, nullptr, &scalar, &mask); \
  }
/// Stores `value` in the active lanes.
BELAY_VECTOR_TYPES(BELAY_FILL_INTRINSIC)
#undef BELAY_FILL_INTRINSIC

/// The lower or the upper 128 values of a byte.
enum belay_histogram_bins : uint8_t { Bin_N0, Bin_N1 };

/// These add the counts of the active bytes to those in `dst`: dhistv2 of each value, and chistv2 of all up to it.
///@{
inline void dhistv2(vector_u16& dst, const vector_u8& src, const vector_bool& mask, belay_histogram_bins bins) {
  belay_reg_compute({BELAY_REG_HISTOGRAM, BELAY_uint8_t, 0, bins}, &dst, &src, nullptr, &mask);
}
inline void chistv2(vector_u16& dst, const vector_u8& src, const vector_bool& mask, belay_histogram_bins bins) {
  belay_reg_compute({BELAY_REG_CUMULATIVE_HISTOGRAM, BELAY_uint8_t, 0, bins}, &dst, &src, nullptr, &mask);
}
///@}

/// Ends a stream of unaligned stores.
template <typename T>
void vstas(vector_align& stream, T* base, int32_t offset) {
  belay_reg_end_stores(&stream, base + offset);
}

template <typename T>
void vstas(vector_align& stream, T*& base, int32_t offset, belay::detail::PostUpdate) {
  belay_reg_end_stores(&stream, base);
  base += offset;
}
