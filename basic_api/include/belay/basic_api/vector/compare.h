// Comparisons. Each gives a bit for an element, lowest bit first, and is false for NaN, except for NE on dav-3510.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_compare.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

}  // namespace AscendC

namespace belay::detail {

template <typename T, typename U>
void IssueCompare(const AscendC::LocalTensor<U>& dst, const Operand& lhs, const OperandOrScalar& rhs,
                  AscendC::CMPMODE mode, const Lanes& lanes) {
  BELAY_REQUIRE_TYPE(Compare, T, TypesOf(Relation::kEqual));
  Issue(VectorCompare{static_cast<Relation>(mode), kElementTypeOf<T>, AddressOf(dst), lhs, rhs, lanes, nullptr,
                      kTargetChip.nan_is_unequal});
}

// On dav-2201 a comparison into memory knows no mask, and works on whole repeats.
template <typename T>
Lanes ComparedLanes(uint32_t count) {
  constexpr uint32_t kPerRepeat = LanesOfTypes<T>();
  if constexpr (kTargetChip.masks_comparisons) return LowerCount(count, kPerRepeat);
  if (count % kPerRepeat != 0 && RunsHere(Unit::kVector)) {
    Remark(Severity::kWarning, FindingKind::kBadParameter,
           "count is %u, which is not a multiple of %u, so only %u elements are compared", count, kPerRepeat,
           count - count % kPerRepeat);
  }
  return Lanes::Masked(~LaneMask{0}, count / kPerRepeat, kPerRepeat);
}

template <typename T, bool kSetsMask>
Lanes ComparedLanes(MaskArgument mask, uint32_t repeats) {
  if constexpr (kTargetChip.masks_comparisons) return LowerMask<kSetsMask>(mask, repeats, MaskedLanesOf<T>());
  return Lanes::Masked(~LaneMask{0}, repeats, LanesOfTypes<T>());
}

}  // namespace belay::detail

#define BELAY_SCALAR_COMPARISON(Name)                                                                               \
  template <typename T, typename U>                                                                                 \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode, uint32_t count) { \
    using namespace belay::detail;                                                                                  \
    IssueCompare<T>(dst, DenseOperand(src0), Scalar::Of(src1Scalar), cmpMode, ComparedLanes<T>(count));             \
  }                                                                                                                 \
  template <typename T, typename U, bool isSetMask = true>                                                          \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode,                   \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {          \
    using namespace belay::detail;                                                                                  \
    IssueCompare<T>(dst, SrcOperand(src0, repeatParams), Scalar::Of(src1Scalar), cmpMode,                           \
                    ComparedLanes<T, isSetMask>(mask, repeatTime));                                                 \
  }

namespace AscendC {

/// Compares two tensors, and stores a bit for each element. On dav-2201 `count` is rounded down to whole repeats of 256
/// bytes, and int32_t takes only CMPMODE::EQ.
template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count) {
  using namespace belay::detail;
  IssueCompare<T>(dst, DenseOperand(src0), DenseOperand(src1), cmpMode, ComparedLanes<T>(count));
}

/// The strides of dst are reserved: the bits of the repeats adjoin. dav-2201 ignores the mask too.
template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueCompare<T>(dst, Src0Operand(src0, repeatParams), Src1Operand(src1, repeatParams), cmpMode,
                  ComparedLanes<T, isSetMask>(mask, repeatTime));
}

/// Compares each element with the scalar. On dav-2201 `count` is rounded down to whole repeats of 256 bytes, and the
/// checker warns if that drops elements.
BELAY_SCALAR_COMPARISON(Compares)
/// Is the older name of Compares.
BELAY_SCALAR_COMPARISON(CompareScalar)

/// Compares one repeat into the compare register, for Select or GetCmpMask.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, Mask mask,
             const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Compare, T, TypesOf(Relation::kLess));
  Issue(VectorCompare{static_cast<Relation>(cmpMode),
                      kElementTypeOf<T>,
                      {},
                      Src0Operand(src0, repeatParams),
                      Src1Operand(src1, repeatParams),
                      LowerMask<isSetMask>(mask, 1, LanesOfTypes<T>()),
                      &CurrentCore().vector.compare_mask,
                      kTargetChip.nan_is_unequal});
}

/// Writes the 16 bytes of the compare register.
template <typename T>
void GetCmpMask(const LocalTensor<T>& dst) {
  using namespace belay::detail;
  Issue(CompareMaskMove{CompareMaskMove::Direction::kStore, AddressOf(dst), &CurrentCore().vector.compare_mask});
}

/// Reads 16 bytes into the compare register, for the overloads of Select that take no mask.
template <typename T>
void SetCmpMask(const LocalTensor<T>& src) {
  using namespace belay::detail;
  Issue(CompareMaskMove{CompareMaskMove::Direction::kLoad, AddressOf(src), &CurrentCore().vector.compare_mask});
}

}  // namespace AscendC

#undef BELAY_SCALAR_COMPARISON
