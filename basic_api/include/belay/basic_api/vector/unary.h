// dst = op(src), element by element. Each call takes a count, or a mask with repeats and strides.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_unary.h"

namespace belay::detail {

template <typename T>
void IssueUnary(UnaryOp op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Lanes& lanes,
                const AscendC::UnaryRepeatParams& strides = {}) {
  Issue(VectorUnary{op, kElementTypeOf<T>, DstOperand(dst, strides), SrcOperand(src, strides), lanes,
                    CurrentCore().vector.saturation});
}

}  // namespace belay::detail

#define BELAY_UNARY_CALL(Name)                                                                                       \
  template <typename T>                                                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {                            \
    using namespace belay::detail;                                                                                   \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(UnaryOp::k##Name));                                                          \
    IssueUnary(UnaryOp::k##Name, dst, src, LowerCount(count, LanesOfTypes<T>()));                                    \
  }                                                                                                                  \
  template <typename T, bool isSetMask = true>                                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, belay::detail::MaskArgument mask,                  \
            uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                             \
    using namespace belay::detail;                                                                                   \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(UnaryOp::k##Name));                                                          \
    IssueUnary(UnaryOp::k##Name, dst, src, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams); \
  }

namespace AscendC {

BELAY_UNARY_CALL(Abs)
BELAY_UNARY_CALL(Relu)
BELAY_UNARY_CALL(Not)
BELAY_UNARY_CALL(Exp)
BELAY_UNARY_CALL(Ln)
BELAY_UNARY_CALL(Sqrt)

// These two are as accurate as a division here. The device only approximates them.
BELAY_UNARY_CALL(Rsqrt)
BELAY_UNARY_CALL(Reciprocal)

}  // namespace AscendC

#undef BELAY_UNARY_CALL
