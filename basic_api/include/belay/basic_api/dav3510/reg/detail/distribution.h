// What each distribution mode of a load or a store means.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace belay::detail::reg {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

struct Distribution {
  belay_reg_layout layout;
  uint32_t width;  ///< Of a lane of the register; 0 for a mode that dav-3510 lacks.
};

template <typename Mode>
struct DistributionRow {
  Mode mode;
  Distribution meaning;
};

inline constexpr DistributionRow<LoadDist> kLoadModes[] = {
    {LoadDist::DIST_NORM, {BELAY_REG_WHOLE, 1}},
    {LoadDist::DIST_BRC_B8, {BELAY_REG_ONE_ELEMENT, 1}},
    {LoadDist::DIST_BRC_B16, {BELAY_REG_ONE_ELEMENT, 2}},
    {LoadDist::DIST_BRC_B32, {BELAY_REG_ONE_ELEMENT, 4}},
    {LoadDist::DIST_US_B8, {BELAY_REG_UPSAMPLED, 1}},
    {LoadDist::DIST_US_B16, {BELAY_REG_UPSAMPLED, 2}},
    {LoadDist::DIST_DS_B8, {BELAY_REG_DOWNSAMPLED, 1}},
    {LoadDist::DIST_DS_B16, {BELAY_REG_DOWNSAMPLED, 2}},
    {LoadDist::DIST_DINTLV_B8, {BELAY_REG_INTERLEAVED, 1}},
    {LoadDist::DIST_DINTLV_B16, {BELAY_REG_INTERLEAVED, 2}},
    {LoadDist::DIST_DINTLV_B32, {BELAY_REG_INTERLEAVED, 4}},
    {LoadDist::DIST_UNPACK_B8, {BELAY_REG_HALVES, 2}},
    {LoadDist::DIST_UNPACK_B16, {BELAY_REG_HALVES, 4}},
    {LoadDist::DIST_UNPACK_B32, {BELAY_REG_HALVES, 8}},
    {LoadDist::DIST_UNPACK4_B8, {BELAY_REG_QUARTERS, 4}},
    {LoadDist::DIST_BLK, {BELAY_REG_ONE_BLOCK, 1}},
    {LoadDist::DIST_E2B_B16, {BELAY_REG_ELEMENT_PER_BLOCK, 2}},
    {LoadDist::DIST_E2B_B32, {BELAY_REG_ELEMENT_PER_BLOCK, 4}},
};

inline constexpr DistributionRow<StoreDist> kStoreModes[] = {
    {StoreDist::DIST_NORM_B8, {BELAY_REG_WHOLE, 1}},
    {StoreDist::DIST_NORM_B16, {BELAY_REG_WHOLE, 2}},
    {StoreDist::DIST_NORM_B32, {BELAY_REG_WHOLE, 4}},
    {StoreDist::DIST_FIRST_ELEMENT_B8, {BELAY_REG_ONE_ELEMENT, 1}},
    {StoreDist::DIST_FIRST_ELEMENT_B16, {BELAY_REG_ONE_ELEMENT, 2}},
    {StoreDist::DIST_FIRST_ELEMENT_B32, {BELAY_REG_ONE_ELEMENT, 4}},
    {StoreDist::DIST_PACK_B16, {BELAY_REG_HALVES, 2}},
    {StoreDist::DIST_PACK_B32, {BELAY_REG_HALVES, 4}},
    {StoreDist::DIST_PACK_B64, {BELAY_REG_HALVES, 8}},
    {StoreDist::DIST_PACK4_B32, {BELAY_REG_QUARTERS, 4}},
    {StoreDist::DIST_INTLV_B8, {BELAY_REG_INTERLEAVED, 1}},
    {StoreDist::DIST_INTLV_B16, {BELAY_REG_INTERLEAVED, 2}},
    {StoreDist::DIST_INTLV_B32, {BELAY_REG_INTERLEAVED, 4}},
};

template <typename Mode, size_t kCount>
constexpr Distribution LookUp(const DistributionRow<Mode> (&rows)[kCount], Mode mode) {
  for (const DistributionRow<Mode>& row : rows) {
    if (row.mode == mode) return row.meaning;
  }
  return {};
}

/// `second` is null for a load of one register.
template <LoadDist kMode, typename Register, typename Second>
__attribute__((always_inline)) inline void Load(Register& dst, Second second, const void* src) {
  constexpr Distribution kHow = LookUp(kLoadModes, kMode);
  static_assert(kHow.width != 0 && (kHow.layout == BELAY_REG_INTERLEAVED) != std::is_null_pointer_v<Second>,
                "LoadAlign does not take this LoadDist for this many registers on dav-3510");
  if constexpr (kIsPair<Register>) {
    static_assert(kMode == LoadDist::DIST_NORM, "LoadAlign of RegTraitNumTwo takes only DIST_NORM");
    belay_reg_load(BELAY_REG_INTERLEAVED, sizeof(Element<Register>) / 2, dst.reg, dst.reg + 1, src);
  } else {
    belay_reg_load(kHow.layout, kHow.width, &dst, second, src);
  }
}

template <StoreDist kMode, typename Register, typename Second>
__attribute__((always_inline)) inline void Store(void* dst, const Register& src, Second second,
                                                 const belay_mask& mask) {
  constexpr uint32_t kWidth = sizeof(Element<Register>);
  constexpr Distribution kHow =
      kMode == StoreDist::DIST_NORM ? Distribution{BELAY_REG_WHOLE, kWidth} : LookUp(kStoreModes, kMode);
  static_assert(kHow.width != 0 && (kHow.layout == BELAY_REG_INTERLEAVED) != std::is_null_pointer_v<Second>,
                "StoreAlign does not take this StoreDist for this many registers on dav-3510");
  if constexpr (kIsPair<Register>) {
    static_assert(kHow.layout == BELAY_REG_WHOLE, "StoreAlign of RegTraitNumTwo takes only DIST_NORM");
    StorePair(kWidth, dst, &src, mask);
  } else {
    // Whole 64-bit elements are stored under the bit of their first byte, whatever width the mode names.
    belay_reg_store(kHow.layout, kWidth == 8 && kHow.layout == BELAY_REG_WHOLE ? kWidth : kHow.width, dst, &src, second,
                    &mask);
  }
}

constexpr belay_reg_layout LayoutOf(MaskDist mode) {
  return mode == MaskDist::DIST_NORM ? BELAY_MASK_WHOLE
         : mode == MaskDist::DIST_DS ? BELAY_MASK_DOWNSAMPLED
                                     : BELAY_MASK_HALVES;
}

template <typename T>
T* Shift(T* pointer, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

/// Returns the address to access, and moves `pointer` on if the mode says so. The other mode adds `bytes` beforehand.
template <AscendC::Reg::PostLiteral kMode, typename T>
T* Step(T*& pointer, int64_t bytes) {
  T* const before = pointer;
  if (kMode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return Shift(before, bytes);
  pointer = Shift(before, bytes);
  return before;
}

}  // namespace belay::detail::reg
