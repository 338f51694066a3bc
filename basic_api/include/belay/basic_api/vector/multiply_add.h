// Calls that multiply and add, with dst among their inputs. The product is rounded to dst's type before it is added.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_multiply_add.h"

namespace belay::detail {

template <MultiplyAddOp kOp, typename T, typename U>
void IssueMultiplyAdd(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src0,
                      const AscendC::LocalTensor<U>& src1, const Lanes& lanes,
                      const AscendC::BinaryRepeatParams& strides = kDenseBinary<T, U>) {
  static_assert(Takes<AscendC::PrimT<U>>(SourceTypesOf(kOp, kElementTypeOf<T>)),
                "no multiply-add takes these element types on " BELAY_ARCH_NAME);
  Issue(VectorMultiplyAdd{kOp,
                          kElementTypeOf<T>,
                          kElementTypeOf<U>,
                          DstOperand(dst, strides),
                          Src0Operand(src0, strides),
                          Src1Operand(src1, strides),
                          {},
                          lanes,
                          CurrentCore().vector.saturation});
}

template <typename T, typename U>
void IssueAxpy(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, AscendC::PrimT<U> scalar,
               const Lanes& lanes, const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, U>) {
  BELAY_REQUIRE_TYPE(Axpy, U, SourceTypesOf(MultiplyAddOp::kAddScaled, kElementTypeOf<T>));
  Issue(VectorMultiplyAdd{MultiplyAddOp::kAddScaled,
                          kElementTypeOf<T>,
                          kElementTypeOf<U>,
                          DstOperand(dst, strides),
                          SrcOperand(src, strides),
                          {},
                          Scalar::Of(scalar),
                          lanes,
                          CurrentCore().vector.saturation});
}

}  // namespace belay::detail

namespace AscendC {

/// Computes dst += src0 * src1 on the first `count` elements.
template <typename T, typename U>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               const int32_t& count) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kAddProduct>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst += src0 * src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks. With half sources and a float dst, a repeat has 64 lanes, and so 4 blocks of each
/// source.
template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Mask mask,
               uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kAddProduct>(dst, src0, src1,
                                               LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

/// Computes dst = src0 * dst + src1 on the first `count` elements.
template <typename T>
void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                 const int32_t& count) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDst>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = src0 * dst + src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                 uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDst>(dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()),
                                             repeatParams);
}

/// Computes dst = max(src0 * dst + src1, 0) on the first `count` elements.
template <typename T>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                const int32_t& count) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDstRelu>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src0 * dst + src1, 0) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that
/// `mask` selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDstRelu>(
      dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

/// Is another name for MulAddRelu, on the first `count` elements.
template <typename T>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                     const int32_t& count) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDstRelu>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Is another name for MulAddRelu, on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
                     uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueMultiplyAdd<MultiplyAddOp::kScaleDstRelu>(
      dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

/// Computes dst += src * scalarValue on the first `count` elements.
template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  IssueAxpy(dst, src, scalarValue, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst += src * scalarValue on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueAxpy(dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

}  // namespace AscendC
