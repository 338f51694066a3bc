// The element-wise calls on one tensor.
//
// Every tensor is in UB, and starts at a multiple of 32 bytes. Each call has two forms. One takes a count of elements,
// and leaves the mask register full. The other takes a mask, repeats and strides, for elements of 16 or 32 bits: `mask`
// is a number of lanes or an array with a bit for each, and with `isSetMask = false` the mask register takes its place.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/basic_api/vector/precision.h"
#include "belay/isa/vector_unary.h"

namespace belay::detail {

template <typename T>
void IssueUnary(UnaryOp op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Lanes& lanes,
                const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, T>, bool flushes = false) {
  static_assert(!IsComplex(kElementTypeOf<T>), "the absolute value of a complex number has the type of its parts");
  Issue(VectorUnary{op, kElementTypeOf<T>, DstOperand(dst, strides), SrcOperand(src, strides), lanes,
                    CurrentCore().vector.saturation, flushes});
}

}  // namespace belay::detail

namespace AscendC {

/// Computes dst = |src| on the first `count` elements.
template <typename T>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Abs, T, TypesOf(UnaryOp::kAbs));
  IssueUnary(UnaryOp::kAbs, dst, src, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = |src| on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects. Strides
/// count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Abs, T, TypesOf(UnaryOp::kAbs));
  IssueUnary(UnaryOp::kAbs, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = max(src, 0) on the first `count` elements.
template <typename T>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Relu, T, TypesOf(UnaryOp::kRelu));
  IssueUnary(UnaryOp::kRelu, dst, src, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src, 0) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Relu, T, TypesOf(UnaryOp::kRelu));
  IssueUnary(UnaryOp::kRelu, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = ~src on the first `count` elements.
template <typename T>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Not, T, TypesOf(UnaryOp::kNot));
  IssueUnary(UnaryOp::kNot, dst, src, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = ~src on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects. Strides
/// count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Not, T, TypesOf(UnaryOp::kNot));
  IssueUnary(UnaryOp::kNot, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = exp(src) on the first `count` elements. On dav-3510 the default `config` takes subnormal numbers as
/// zero.
template <typename T, const ExpConfig& config = DEFAULT_EXP_CONFIG>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Exp, T, TypesOf(UnaryOp::kExp));
  IssueUnary(UnaryOp::kExp, dst, src, LowerCount(count, LanesOfTypes<T>()), kDenseUnary<T, T>, Flushes(config.algo));
}

/// Computes dst = exp(src) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, const ExpConfig& config = DEFAULT_EXP_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
         const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Exp, T, TypesOf(UnaryOp::kExp));
  IssueUnary(UnaryOp::kExp, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams,
             Flushes(config.algo));
}

/// Computes the natural logarithm of src on the first `count` elements. On dav-3510 the default `config` takes
/// subnormal numbers as zero.
template <typename T, const LnConfig& config = DEFAULT_LN_CONFIG>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Ln, T, TypesOf(UnaryOp::kLn));
  IssueUnary(UnaryOp::kLn, dst, src, LowerCount(count, LanesOfTypes<T>()), kDenseUnary<T, T>, Flushes(config.algo));
}

/// Computes the natural logarithm of src on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, const LnConfig& config = DEFAULT_LN_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
        const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Ln, T, TypesOf(UnaryOp::kLn));
  IssueUnary(UnaryOp::kLn, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams,
             Flushes(config.algo));
}

/// Computes dst = sqrt(src) on the first `count` elements. On dav-3510 the default `config` takes subnormal numbers as
/// zero.
template <typename T, const SqrtConfig& config = DEFAULT_SQRT_CONFIG>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Sqrt, T, TypesOf(UnaryOp::kSqrt));
  IssueUnary(UnaryOp::kSqrt, dst, src, LowerCount(count, LanesOfTypes<T>()), kDenseUnary<T, T>, Flushes(config.algo));
}

/// Computes dst = sqrt(src) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, const SqrtConfig& config = DEFAULT_SQRT_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Sqrt, T, TypesOf(UnaryOp::kSqrt));
  IssueUnary(UnaryOp::kSqrt, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams,
             Flushes(config.algo));
}

/// Computes dst = 1 / sqrt(src) on the first `count` elements. Belay computes it as accurately as a division, where the
/// device only approximates it. On dav-3510 the default `config` takes subnormal numbers as zero.
template <typename T, const RsqrtConfig& config = DEFAULT_RSQRT_CONFIG>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Rsqrt, T, TypesOf(UnaryOp::kRsqrt));
  IssueUnary(UnaryOp::kRsqrt, dst, src, LowerCount(count, LanesOfTypes<T>()), kDenseUnary<T, T>, Flushes(config.algo));
}

/// Computes dst = 1 / sqrt(src) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, const RsqrtConfig& config = DEFAULT_RSQRT_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
           const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Rsqrt, T, TypesOf(UnaryOp::kRsqrt));
  IssueUnary(UnaryOp::kRsqrt, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams,
             Flushes(config.algo));
}

/// Computes dst = 1 / src on the first `count` elements. Belay computes it as accurately as a division, where the
/// device only approximates it. On dav-3510 the default `config` takes subnormal numbers as zero.
template <typename T, const ReciprocalConfig& config = DEFAULT_RECIPROCAL_CONFIG>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Reciprocal, T, TypesOf(UnaryOp::kReciprocal));
  IssueUnary(UnaryOp::kReciprocal, dst, src, LowerCount(count, LanesOfTypes<T>()), kDenseUnary<T, T>,
             Flushes(config.algo));
}

/// Computes dst = 1 / src on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects. Strides
/// count 32-byte blocks.
template <typename T, bool isSetMask = true, const ReciprocalConfig& config = DEFAULT_RECIPROCAL_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeatTime,
                const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Reciprocal, T, TypesOf(UnaryOp::kReciprocal));
  IssueUnary(UnaryOp::kReciprocal, dst, src, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams,
             Flushes(config.algo));
}

}  // namespace AscendC
