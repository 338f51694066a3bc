// The element-wise calls on a tensor and a scalar.
//
// Every tensor is in UB, and starts at a multiple of 32 bytes. Each call has two forms. One takes a count of elements,
// and leaves the mask register full. The other takes a mask, repeats and strides, for elements of 16 or 32 bits: `mask`
// is a number of lanes or an array with a bit for each, and with `isSetMask = false` the mask register takes its place.
// On dav-2201 it then takes the place of a count too.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_binary.h"

namespace belay::detail {

/// Whether a call with a count uses it, and not the mask register.
template <bool kSetsMask>
inline constexpr bool kHeedsCount = kSetsMask || kTargetChip.count_overrides_mask;

template <typename T>
void IssueWithScalar(ScalarOp op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                     AscendC::PrimT<T> scalar, const Lanes& lanes,
                     const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, T>) {
  Issue(VectorScalar{op, kElementTypeOf<T>, DstOperand(dst, strides), SrcOperand(src, strides), Scalar::Of(scalar),
                     lanes, CurrentCore().vector.saturation});
}

}  // namespace belay::detail

namespace AscendC {

/// Computes dst = src + scalarValue on the first `count` elements.
template <typename T, bool isSetMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Adds, T, TypesOf(ScalarOp::kAdd));
  IssueWithScalar(ScalarOp::kAdd, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Adds, T, TypesOf(ScalarOp::kAdd));
  IssueWithScalar(ScalarOp::kAdd, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = src + scalarValue on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Adds, T, TypesOf(ScalarOp::kAdd));
  IssueWithScalar(ScalarOp::kAdd, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Adds, T, TypesOf(ScalarOp::kAdd));
  IssueWithScalar(ScalarOp::kAdd, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Computes dst = src * scalarValue on the first `count` elements.
template <typename T, bool isSetMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Muls, T, TypesOf(ScalarOp::kMul));
  IssueWithScalar(ScalarOp::kMul, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Muls, T, TypesOf(ScalarOp::kMul));
  IssueWithScalar(ScalarOp::kMul, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = src * scalarValue on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Muls, T, TypesOf(ScalarOp::kMul));
  IssueWithScalar(ScalarOp::kMul, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Muls, T, TypesOf(ScalarOp::kMul));
  IssueWithScalar(ScalarOp::kMul, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Computes dst = max(src, scalarValue) on the first `count` elements.
template <typename T, bool isSetMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Maxs, T, TypesOf(ScalarOp::kMax));
  IssueWithScalar(ScalarOp::kMax, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Maxs, T, TypesOf(ScalarOp::kMax));
  IssueWithScalar(ScalarOp::kMax, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src, scalarValue) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Maxs, T, TypesOf(ScalarOp::kMax));
  IssueWithScalar(ScalarOp::kMax, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Maxs, T, TypesOf(ScalarOp::kMax));
  IssueWithScalar(ScalarOp::kMax, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Computes dst = min(src, scalarValue) on the first `count` elements.
template <typename T, bool isSetMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mins, T, TypesOf(ScalarOp::kMin));
  IssueWithScalar(ScalarOp::kMin, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mins, T, TypesOf(ScalarOp::kMin));
  IssueWithScalar(ScalarOp::kMin, dst, src, scalarValue, LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = min(src, scalarValue) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mins, T, TypesOf(ScalarOp::kMin));
  IssueWithScalar(ScalarOp::kMin, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask, uint8_t repeatTime,
          const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mins, T, TypesOf(ScalarOp::kMin));
  IssueWithScalar(ScalarOp::kMin, dst, src, scalarValue, LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()),
                  repeatParams);
}

/// Computes dst = src < 0 ? src * scalarValue : src on the first `count` elements.
template <typename T, bool isSetMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(LeakyRelu, T, TypesOf(ScalarOp::kLeakyRelu));
  IssueWithScalar(ScalarOp::kLeakyRelu, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(LeakyRelu, T, TypesOf(ScalarOp::kLeakyRelu));
  IssueWithScalar(ScalarOp::kLeakyRelu, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = src < 0 ? src * scalarValue : src on `repeatTime` repeats of 256 bytes (at most 255), in the lanes
/// that `mask` selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(LeakyRelu, T, TypesOf(ScalarOp::kLeakyRelu));
  IssueWithScalar(ScalarOp::kLeakyRelu, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(LeakyRelu, T, TypesOf(ScalarOp::kLeakyRelu));
  IssueWithScalar(ScalarOp::kLeakyRelu, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src << scalarValue on the first `count` elements. The shift is from 0 to the width of an element.
/// Bits move into the sign too.
template <typename T, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftLeft, T, TypesOf(ScalarOp::kShiftLeft));
  IssueWithScalar(ScalarOp::kShiftLeft, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftLeft, T, TypesOf(ScalarOp::kShiftLeft));
  IssueWithScalar(ScalarOp::kShiftLeft, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = src << scalarValue on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftLeft, T, TypesOf(ScalarOp::kShiftLeft));
  IssueWithScalar(ScalarOp::kShiftLeft, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask,
               uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftLeft, T, TypesOf(ScalarOp::kShiftLeft));
  IssueWithScalar(ScalarOp::kShiftLeft, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src >> scalarValue on the first `count` elements. The shift is from 0 to the width of an element. A
/// signed element keeps its sign.
template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftRight, T, TypesOf(ScalarOp::kShiftRight));
  IssueWithScalar(ScalarOp::kShiftRight, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftRight, T, TypesOf(ScalarOp::kShiftRight));
  IssueWithScalar(ScalarOp::kShiftRight, dst, src, scalarValue,
                  LowerCount<kHeedsCount<isSetMask>>(count, LanesOfTypes<T>()));
}

/// Computes dst = src >> scalarValue on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks. With `roundEn`, a signed element gains the last bit that is shifted out.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn = false) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftRight, T, TypesOf(ScalarOp::kShiftRight));
  IssueWithScalar(roundEn ? ScalarOp::kShiftRightRounding : ScalarOp::kShiftRight, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Is the call above, for tensors whose T may be a TensorTrait of the type U.
template <typename T, typename U, bool isSetMask = true, belay::detail::IfElementOf<T, U> = true, typename Mask,
          belay::detail::IfMask<Mask> = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue, Mask mask,
                uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn = false) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(ShiftRight, T, TypesOf(ScalarOp::kShiftRight));
  IssueWithScalar(roundEn ? ScalarOp::kShiftRightRounding : ScalarOp::kShiftRight, dst, src, scalarValue,
                  LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

}  // namespace AscendC
