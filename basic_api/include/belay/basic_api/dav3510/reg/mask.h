// Makes masks, and computes with them.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace belay::detail::reg {

template <typename Option = int>
void ComputeMask(belay_reg_op op, belay_mask& dst, const belay_mask& a, const belay_mask* b, const belay_mask* mask,
                 Option option = {}) {
  belay_reg_compute(FormOf<uint8_t>(op, 0, option), &dst, &a, b, mask);
}

}  // namespace belay::detail::reg

namespace AscendC::Reg {

/// Makes a mask for lanes of T, in which the lanes that the pattern names are active.
template <typename T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
MaskReg CreateMask() {
  return belay_mask_of_pattern(belay::detail::reg::MaskWidthOf<T>(regTrait), static_cast<uint32_t>(mode));
}

/// Makes a mask of the first `scalarValue` lanes, and takes a register's worth of lanes from that count, down to 0.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue) {
  return belay_mask_of_remaining(belay::detail::reg::MaskWidthOf<T>(regTrait), &scalarValue);
}

/// Makes a mask of the lanes that SetVectorMask has set.
template <typename T>
MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes types of 16 and 32 bits");
  return belay_reg_vector_mask(sizeof(T));
}

/// Makes a mask from bits in a register. srcReg holds one bit for each lane, of several masks in a row. `offset` picks
/// one of them.
template <typename T = DefaultType, int16_t offset, typename U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  constexpr int kWidth = sizeof(typename U::ActualT);
  static_assert((kWidth == 2 || kWidth == 4) && offset >= 0 && offset < 8 * kWidth,
                "MaskGenWithRegTensor takes 16-bit lanes with an offset below 16, or 32-bit lanes with one below 32");
  belay::detail::reg::Compute<U>(BELAY_MASK_EXPAND, 0, &dst, &srcReg, nullptr, nullptr, offset);
}

/// Copies a mask, and clears the bits that `mask` lacks.
inline void Move(MaskReg& dst, MaskReg& src, const MaskReg& mask) {
  belay::detail::reg::ComputeMask(BELAY_MASK_MOVE, dst, src, nullptr, &mask);
}
inline void Move(MaskReg& dst, MaskReg& src) {
  belay::detail::reg::ComputeMask(BELAY_MASK_MOVE, dst, src, nullptr, nullptr);
}
/// Inverts a mask, and clears the bits that `mask` lacks.
inline void Not(MaskReg& dst, MaskReg& src, MaskReg& mask) {
  belay::detail::reg::ComputeMask(BELAY_MASK_NOT, dst, src, nullptr, &mask);
}

#define BELAY_MASK_BINARY(Name, op)                                             \
  inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { \
    belay::detail::reg::ComputeMask(BELAY_MASK_##op, dst, src0, &src1, &mask);  \
  }
/// These combine two masks bit by bit, and clear the bits that `mask` lacks.
///@{
BELAY_MASK_BINARY(And, AND)
BELAY_MASK_BINARY(Or, OR)
BELAY_MASK_BINARY(Xor, XOR)
///@}
/// Takes the bits that `mask` has from src0, and the others from src1.
BELAY_MASK_BINARY(Select, SELECT)
#undef BELAY_MASK_BINARY

#define BELAY_MASK_SHUFFLE(Name, op)                                                                      \
  template <typename T>                                                                                   \
  void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {                                 \
    using belay::detail::reg::FormOf;                                                                     \
    belay_reg_compute_two(FormOf<T>(op, 0, 0), &dst0, FormOf<T>(op, 0, 1), &dst1, &src0, &src1, nullptr); \
  }
/// Takes lanes of T from src0 and src1 in turn, to fill dst0 and then dst1.
BELAY_MASK_SHUFFLE(Interleave, BELAY_MASK_INTERLEAVE)
/// Puts the even lanes of src0 and src1 in dst0, and the odd ones in dst1. A lane has the width of T.
BELAY_MASK_SHUFFLE(DeInterleave, BELAY_MASK_DEINTERLEAVE)
#undef BELAY_MASK_SHUFFLE

/// Puts the even bits into one half of dst, which makes a mask for lanes of half the width.
template <HighLowPart part = HighLowPart::LOWEST>
void Pack(MaskReg& dst, MaskReg& src) {
  belay::detail::reg::ComputeMask(BELAY_MASK_PACK, dst, src, nullptr, nullptr, part);
}

/// Spreads one half of src over the even bits, which makes a mask for lanes of twice the width.
template <HighLowPart part = HighLowPart::LOWEST>
void UnPack(MaskReg& dst, MaskReg& src) {
  belay::detail::reg::ComputeMask(BELAY_MASK_UNPACK, dst, src, nullptr, nullptr, part);
}

}  // namespace AscendC::Reg
