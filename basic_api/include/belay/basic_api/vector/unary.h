// dst = op(src), element by element. Each call takes a count, or a mask with repeats and strides.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/basic_api/vector/precision.h"
#include "belay/isa/vector_unary.h"

namespace belay::detail {

template <typename T>
void IssueUnary(UnaryOp op, bool flushes, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                const Lanes& lanes, const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, T>) {
  static_assert(!IsComplex(kElementTypeOf<T>), "the absolute value of a complex number has the type of its parts");
  Issue(VectorUnary{op, kElementTypeOf<T>, DstOperand(dst, strides), SrcOperand(src, strides), lanes,
                    CurrentCore().vector.saturation, flushes});
}

}  // namespace belay::detail

/// The variable arguments are the last of the template's parameters, after an empty one.
#define BELAY_UNARY_CALL(Name, flushes, ...)                                                                    \
  template <typename T __VA_ARGS__>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {                       \
    using namespace belay::detail;                                                                              \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(UnaryOp::k##Name));                                                     \
    IssueUnary(UnaryOp::k##Name, flushes, dst, src, LowerCount(count, LanesOfTypes<T>()));                      \
  }                                                                                                             \
  template <typename T, bool isSetMask = true __VA_ARGS__>                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, belay::detail::MaskArgument mask,             \
            uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                        \
    using namespace belay::detail;                                                                              \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(UnaryOp::k##Name));                                                     \
    IssueUnary(UnaryOp::k##Name, flushes, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), \
               repeatParams);                                                                                   \
  }

#define BELAY_CONFIGURED_CALL(Name, kDefault) \
  BELAY_UNARY_CALL(Name, Flushes(config.algo), , const Name##Config& config = kDefault)

namespace AscendC {

BELAY_UNARY_CALL(Abs, false, )
BELAY_UNARY_CALL(Relu, false, )
BELAY_UNARY_CALL(Not, false, )
BELAY_CONFIGURED_CALL(Exp, DEFAULT_EXP_CONFIG)
BELAY_CONFIGURED_CALL(Ln, DEFAULT_LN_CONFIG)
BELAY_CONFIGURED_CALL(Sqrt, DEFAULT_SQRT_CONFIG)

// These two are as accurate as a division here. The device only approximates them.
BELAY_CONFIGURED_CALL(Rsqrt, DEFAULT_RSQRT_CONFIG)
BELAY_CONFIGURED_CALL(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)

}  // namespace AscendC

#undef BELAY_CONFIGURED_CALL
#undef BELAY_UNARY_CALL
