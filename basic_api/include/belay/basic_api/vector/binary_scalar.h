// dst = op(src, scalarValue), element by element. Each call takes a count, or a mask with repeats and strides.
// With `isSetMask = false` dav-2201 ignores the count too, and the mask register decides.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_binary.h"

namespace belay::detail {

template <typename T>
void IssueWithScalar(ScalarOp op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                     AscendC::PrimT<T> scalar, const Lanes& lanes,
                     const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, T>) {
  Issue(VectorScalar{op, kElementTypeOf<T>, DstOperand(dst, strides), SrcOperand(src, strides), Scalar::Of(scalar),
                     lanes, CurrentCore().vector.saturation});
}

}  // namespace belay::detail

// In both forms, the variable arguments are the template's parameters, among which is Value.
#define BELAY_SCALAR_COUNTED_FORM(Name, op, Value, ...)                                                             \
  template <__VA_ARGS__>                                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Value& scalarValue, const int32_t& count) { \
    using namespace belay::detail;                                                                                  \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(ScalarOp::op));                                                             \
    IssueWithScalar(ScalarOp::op, dst, src, scalarValue,                                                            \
                    LowerCount<isSetMask || kTargetChip.count_overrides_mask>(count, LanesOfTypes<T>()));           \
  }

#define BELAY_SCALAR_MASKED_FORM(Name, op, Value, ...)                                                               \
  template <__VA_ARGS__>                                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Value& scalarValue,                          \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {           \
    using namespace belay::detail;                                                                                   \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(ScalarOp::op));                                                              \
    IssueWithScalar(ScalarOp::op, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), \
                    repeatParams);                                                                                   \
  }

/// With `roundEn`, a signed element gains the last bit that is shifted out.
#define BELAY_SCALAR_ROUNDING_FORM(Name, op, Value, ...)                                                 \
  template <__VA_ARGS__>                                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Value& scalarValue,              \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams, \
            bool roundEn = false) {                                                                      \
    using namespace belay::detail;                                                                       \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(ScalarOp::op));                                                  \
    IssueWithScalar(roundEn ? ScalarOp::op##Rounding : ScalarOp::op, dst, src, scalarValue,              \
                    LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);           \
  }

/// A form exists for plain tensors, and again for tensors whose T is a TensorTrait.
#define BELAY_SCALAR_OVERLOADS(Form, Name, op)         \
  Form(Name, op, T, typename T, bool isSetMask = true) \
      Form(Name, op, U, typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true)

#define BELAY_SCALAR_CALL(Name, op)                           \
  BELAY_SCALAR_OVERLOADS(BELAY_SCALAR_COUNTED_FORM, Name, op) \
  BELAY_SCALAR_OVERLOADS(BELAY_SCALAR_MASKED_FORM, Name, op)

namespace AscendC {

BELAY_SCALAR_CALL(Adds, kAdd)
BELAY_SCALAR_CALL(Muls, kMul)
BELAY_SCALAR_CALL(Maxs, kMax)
BELAY_SCALAR_CALL(Mins, kMin)
BELAY_SCALAR_CALL(LeakyRelu, kLeakyRelu)

// A shift is by 0 to the element's width in bits. A signed element keeps its sign only to the right.
BELAY_SCALAR_CALL(ShiftLeft, kShiftLeft)
BELAY_SCALAR_OVERLOADS(BELAY_SCALAR_COUNTED_FORM, ShiftRight, kShiftRight)
BELAY_SCALAR_OVERLOADS(BELAY_SCALAR_ROUNDING_FORM, ShiftRight, kShiftRight)

}  // namespace AscendC

#undef BELAY_SCALAR_CALL
#undef BELAY_SCALAR_OVERLOADS
#undef BELAY_SCALAR_COUNTED_FORM
#undef BELAY_SCALAR_MASKED_FORM
#undef BELAY_SCALAR_ROUNDING_FORM
