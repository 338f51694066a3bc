// dst = bit ? src0 : src1, with a bit of selMask for each element.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/basic_api/vector/detail/staging.h"
#include "belay/isa/vector_compare.h"

namespace AscendC {

enum class SELMODE : uint8_t {
  VSEL_CMPMASK_SPR,         ///< Two tensors. Every repeat uses the same first bits.
  VSEL_TENSOR_SCALAR_MODE,  ///< A tensor and a scalar. Each repeat takes the next bits.
  VSEL_TENSOR_TENSOR_MODE,  ///< Two tensors. Each repeat takes the next bits.
};

}  // namespace AscendC

namespace belay::detail {

inline Selector LowerSelector(Address bits, AscendC::SELMODE mode, bool has_scalar) {
  using AscendC::SELMODE;
  if (has_scalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) && RunsHere(Unit::kVector)) {
    Fail(FindingKind::kBadParameter, "src1 is a %s, so selMode must %sbe VSEL_TENSOR_SCALAR_MODE",
         has_scalar ? "scalar" : "tensor", has_scalar ? "" : "not ");
  }
  return {mode == SELMODE::VSEL_CMPMASK_SPR ? Selector::Kind::kFixed : Selector::Kind::kAdvancing, bits};
}

/// As LowerSelector, for the overloads that load the compare register themselves. They do so through UB.
template <typename T>
Selector StageSelector(Address bits, AscendC::SELMODE mode, bool has_scalar) {
  BELAY_REQUIRE_STAGING_AREA(Select, T);
  if (mode != AscendC::SELMODE::VSEL_CMPMASK_SPR)
    OverwriteStagingArea(kCopiesStagedBySelect * (has_scalar ? sizeof(AscendC::PrimT<T>) : sizeof(uint32_t)));
  return LowerSelector(bits, mode, has_scalar);
}

template <typename T>
void IssueSelect(const AscendC::LocalTensor<T>& dst, const Selector& selector, const AscendC::LocalTensor<T>& src0,
                 const OperandOrScalar& src1, const Lanes& lanes,
                 const AscendC::BinaryRepeatParams& strides = kDenseBinary<T, T>, bool inverts = false) {
  BELAY_REQUIRE_TYPE(Select, T, VectorSelect::kTypes);
  Issue(VectorSelect{kElementTypeOf<T>, DstOperand(dst, strides), selector, Src0Operand(src0, strides), src1, lanes,
                     inverts});
}

}  // namespace belay::detail

namespace AscendC {

/// Takes each element from src0 where its bit of `selMask` is set, and from src1 elsewhere. On dav-2201 every mode but
/// VSEL_CMPMASK_SPR overwrites UB at 184 KiB.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, uint32_t count) {
  using namespace belay::detail;
  IssueSelect(dst, StageSelector<T>(AddressOf(selMask), selMode, false), src0, DenseOperand(src1),
              LowerCount(count, LanesOfTypes<T>()));
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1,
            SELMODE selMode, uint32_t count) {
  using namespace belay::detail;
  IssueSelect(dst, StageSelector<T>(AddressOf(selMask), selMode, true), src0, Scalar::Of(src1),
              LowerCount(count, LanesOfTypes<T>()));
}

/// A repeat uses up a bit for each of its lanes, masked or not. `isSetMask` is reserved: the mask is always set.
template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, Mask mask, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueSelect(dst, StageSelector<T>(AddressOf(selMask), selMode, false), src0, Src1Operand(src1, repeatParams),
              LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1,
            SELMODE selMode, Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueSelect(dst, StageSelector<T>(AddressOf(selMask), selMode, true), src0, Scalar::Of(src1),
              LowerMask<true>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

/// Uses the mask register. The compare register holds the bits or, in VSEL_TENSOR_TENSOR_MODE, their address.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this overload of Select takes two tensors");
  const VectorRegisters& registers = CurrentCore().vector;
  Selector selector = {Selector::Kind::kRegister, {}, registers.compare_mask};
  if constexpr (selMode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
    selector = {Selector::Kind::kAdvancing, OnChipAddress(Memory::kUb, static_cast<uint32_t>(registers.compare_mask))};
    selector.at.from_tensor = true;
  }
  IssueSelect(dst, selector, src0, Src1Operand(src1, repeatParams),
              registers.ActiveLanes(repeatTime, LanesOfTypes<T>()), repeatParams);
}

/// Uses the mask register. The compare register holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  const VectorRegisters& registers = CurrentCore().vector;
  IssueSelect(dst, {Selector::Kind::kAdvancing, AddressOf(selMask)}, src0,
              Scalar{static_cast<uint64_t>(registers.compare_mask)},
              registers.ActiveLanes(repeatTime, LanesOfTypes<T>()), repeatParams);
}

}  // namespace AscendC
