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

/// The variable arguments are the template's type parameters, among which is Src.
#define BELAY_MULTIPLY_ADD_CALL(Name, op, Src, ...)                                                                 \
  template <__VA_ARGS__>                                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1,                  \
            const int32_t& count) {                                                                                 \
    using namespace belay::detail;                                                                                  \
    IssueMultiplyAdd<MultiplyAddOp::op>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));                     \
  }                                                                                                                 \
  template <__VA_ARGS__, bool isSetMask = true>                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1,                  \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {         \
    using namespace belay::detail;                                                                                  \
    IssueMultiplyAdd<MultiplyAddOp::op>(dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), \
                                        repeatParams);                                                              \
  }

namespace AscendC {

/// dst += src0 * src1. With half sources and a float dst, a repeat has 64 lanes, and so 4 blocks of each source.
BELAY_MULTIPLY_ADD_CALL(MulAddDst, kAddProduct, U, typename T, typename U)

/// dst = src0 * dst + src1
BELAY_MULTIPLY_ADD_CALL(FusedMulAdd, kScaleDst, T, typename T)

/// dst = max(src0 * dst + src1, 0)
BELAY_MULTIPLY_ADD_CALL(MulAddRelu, kScaleDstRelu, T, typename T)
BELAY_MULTIPLY_ADD_CALL(FusedMulAddRelu, kScaleDstRelu, T, typename T)

/// dst += src * scalarValue
template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  IssueAxpy(dst, src, scalarValue, LowerCount(count, LanesOfTypes<T>()));
}

template <typename T, typename U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue, belay::detail::MaskArgument mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueAxpy(dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);
}

}  // namespace AscendC

#undef BELAY_MULTIPLY_ADD_CALL
