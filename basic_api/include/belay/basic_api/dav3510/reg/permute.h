// Register calls that fill lanes or move them.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace belay::detail::reg {

/// The type of the lanes that each register of `Register` has.
template <typename Register>
using Lane =
    std::conditional_t<kIsPair<Register>, std::conditional_t<sizeof(Element<Register>) == 8, uint32_t, uint16_t>,
                       Element<Register>>;

template <typename Register>
void Shuffle(belay_reg_op op, Register& dst0, Register& dst1, const Register& src0, const Register& src1) {
  for (int i = 0; i < Register::REG_NUM; ++i) {
    belay_reg_compute_two(FormOf<Lane<Register>>(op, 0, 0), dst0.reg + i, FormOf<Lane<Register>>(op, 0, 1),
                          dst1.reg + i, src0.reg + i, src1.reg + i, nullptr);
  }
}

}  // namespace belay::detail::reg

namespace AscendC::Reg {

/// Copies the active lanes, and keeps the others of dstReg. The form without a mask copies all lanes.
template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U>
void Move(U& dstReg, U& srcReg, const MaskReg& mask) {
  BELAY_DEVICE_ASSERT(mode == MaskMergeMode::MERGING, "Move takes only MaskMergeMode::MERGING");
  belay::detail::reg::Compute<U>(BELAY_REG_MOVE, belay::detail::reg::FlagsOf(mode), &dstReg, nullptr, &srcReg, &mask);
}

template <typename T = DefaultType, typename U>
void Move(U& dstReg, U& srcReg) {
  belay::detail::reg::Compute<U>(BELAY_REG_MOVE, 0, &dstReg, nullptr, &srcReg, nullptr);
}

/// Stores the scalar in every lane, or in the active ones.
template <typename T = DefaultType, typename U, typename S>
void Duplicate(S& dstReg, U scalarValue) {
  belay::detail::reg::ComputeWithScalar<S>(BELAY_REG_MOVE, 0, &dstReg, nullptr, scalarValue, nullptr);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename S>
void Duplicate(S& dstReg, U scalarValue, MaskReg& mask) {
  using namespace belay::detail::reg;
  ComputeWithScalar<S>(BELAY_REG_MOVE, FlagsOf(mode), &dstReg, nullptr, scalarValue, &mask);
}

/// Repeats the first or the last lane of srcReg.
template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S>
void Duplicate(S& dstReg, S& srcReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  constexpr size_t kOffset = pos == HighLowPart::LOWEST ? 0 : BELAY_REG_BYTES - sizeof(Lane<S>);
  for (int i = 0; i < S::REG_NUM; ++i) {
    belay_reg_compute(FormOf<Lane<S>>(BELAY_REG_MOVE, FlagsOf(mode) | BELAY_REG_SCALAR), dstReg.reg + i, nullptr,
                      reinterpret_cast<const char*>(srcReg.reg + i) + kOffset, &mask);
  }
}

/// Fills the lanes with consecutive numbers, rising or falling. `scalarValue` is the least of them in either order.
template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename S>
void Arange(S& dstReg, U scalarValue) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Arange, T, S, kSignedNumbers);
  const auto least = static_cast<Element<S>>(scalarValue);
  Compute<S>(BELAY_REG_ARANGE, 0, &dstReg, nullptr, &least, nullptr, order);
}

/// Takes the active lanes from srcReg0, and the others from srcReg1.
template <typename T = DefaultType, typename U>
void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  belay::detail::reg::Compute<U>(BELAY_REG_SELECT, 0, &dstReg, &srcReg0, &srcReg1, &mask);
}

/// Takes lanes from srcReg0 and srcReg1 in turn, to fill dstReg0 and then dstReg1.
template <typename T = DefaultType, typename U>
void Interleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  belay::detail::reg::Shuffle(BELAY_REG_INTERLEAVE, dstReg0, dstReg1, srcReg0, srcReg1);
}

/// Puts the even lanes of srcReg0 and srcReg1 in dstReg0, and the odd ones in dstReg1.
template <typename T = DefaultType, typename U>
void DeInterleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  belay::detail::reg::Shuffle(BELAY_REG_DEINTERLEAVE, dstReg0, dstReg1, srcReg0, srcReg1);
}

/// Computes dstReg[i] = srcReg[indexReg[i]], modulo the number of lanes.
template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void Gather(S& dstReg, S& srcReg, V& indexReg) {
  using namespace belay::detail::reg;
  static_assert(sizeof(Element<S>) == sizeof(Element<V>) && sizeof(Element<S>) <= 4 && !kIsPair<S>,
                "Gather within a register takes lanes of up to 32 bits, and indices of the same width");
  Compute<S>(BELAY_REG_LOOK_UP, 0, &dstReg, &srcReg, &indexReg, nullptr);
}

/// Puts the low half of each lane, into one half of dstReg. The other half becomes zero.
template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void Pack(S& dstReg, V& srcReg) {
  using namespace belay::detail::reg;
  static_assert(Holds<U, V>(kWideIntegers) && 2 * sizeof(Element<S>) == sizeof(Element<V>),
                "Pack takes integers, and a destination of half their width");
  if constexpr (kIsPair<V>) {
    static_assert(part == HighLowPart::LOWEST, "Pack of RegTraitNumTwo fills all of its destination");
    Compute<S>(BELAY_REG_MOVE, 0, &dstReg, nullptr, srcReg.reg, nullptr);
  } else {
    Compute<V>(BELAY_REG_PACK, 0, &dstReg, &srcReg, nullptr, nullptr, part);
  }
}

/// Extends one half of srcReg, with its sign if it has one.
template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void UnPack(S& dstReg, V& srcReg) {
  using namespace belay::detail::reg;
  static_assert(Holds<T, S>(kWideIntegers) && sizeof(Element<S>) == 2 * sizeof(Element<V>),
                "UnPack takes integers, and a destination of twice their width");
  if constexpr (kIsPair<S>) {
    static_assert(part == HighLowPart::LOWEST, "UnPack to RegTraitNumTwo takes all of its source");
    Compute<V>(BELAY_REG_MOVE, 0, dstReg.reg, nullptr, &srcReg, nullptr);
    ComputeWithScalar<V>(BELAY_REG_SHIFT_RIGHT, 0, dstReg.reg + 1, dstReg.reg, 32, nullptr);
  } else {
    Compute<V>(BELAY_REG_UNPACK, 0, &dstReg, &srcReg, nullptr, nullptr, part);
  }
}

/// Moves the active lanes to the front. STORE_REG leaves their size for the next StoreUnAlign.
template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, typename U>
void Squeeze(U& dstReg, U& srcReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  static_assert(sizeof(Element<U>) <= 4 && !kIsPair<U>, "Squeeze does not take this register type on dav-3510");
  if (store == GatherMaskMode::STORE_REG)
    return belay_reg_squeeze_for_store(static_cast<uint8_t>(kTypeOf<U>), &dstReg, &srcReg, &mask);
  Compute<U>(BELAY_REG_SQUEEZE, 0, &dstReg, &srcReg, nullptr, &mask);
}

/// Each lane gets the number of active lanes below it.
template <typename T = DefaultType, typename U>
void Unsqueeze(U& dstReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Unsqueeze, T, U, kBytes | kShortsAndWords);
  Compute<U>(BELAY_REG_COUNT_ACTIVE, 0, &dstReg, nullptr, nullptr, &mask);
}

}  // namespace AscendC::Reg
