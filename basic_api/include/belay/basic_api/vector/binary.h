// The element-wise calls on two tensors.
//
// Every tensor is in UB, and starts at a multiple of 32 bytes. Each call has two forms. One takes a count of elements,
// and leaves the mask register full. The other takes a mask, repeats and strides, for elements of 16 or 32 bits: `mask`
// is a number of lanes or an array with a bit for each, and with `isSetMask = false` the mask register takes its place.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/basic_api/vector/precision.h"
#include "belay/isa/vector_binary.h"

namespace belay::detail {

template <typename T>
void IssueBinary(BinaryOp op, DataType type, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                 const AscendC::LocalTensor<T>& src1, const Lanes& lanes,
                 const AscendC::BinaryRepeatParams& strides = kDenseBinary<T, T>, bool flushes = false) {
  Issue(VectorBinary{op, type, DstOperand(dst, strides), Src0Operand(src0, strides), Src1Operand(src1, strides), lanes,
                     CurrentCore().vector.saturation, flushes});
}

/// What And and Or count: 16-bit units on dav-2201, whatever the element type, and elements on dav-3510.
template <typename T>
using BitwiseUnit = std::conditional_t<kTargetChip.bitwise_calls_count_elements, AscendC::PrimT<T>, uint16_t>;

constexpr DataType UnsignedOfWidth(uint32_t bits) {
  return bits <= 8    ? DataType::kUint8
         : bits == 16 ? DataType::kUint16
         : bits == 32 ? DataType::kUint32
                      : DataType::kUint64;
}

}  // namespace belay::detail

namespace AscendC {

/// Computes dst = src0 + src1 on the first `count` elements.
template <typename T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Add, T, TypesOf(BinaryOp::kAdd));
  IssueBinary(BinaryOp::kAdd, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = src0 + src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Add, T, TypesOf(BinaryOp::kAdd));
  IssueBinary(BinaryOp::kAdd, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src0 - src1 on the first `count` elements.
template <typename T>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Sub, T, TypesOf(BinaryOp::kSub));
  IssueBinary(BinaryOp::kSub, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = src0 - src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Sub, T, TypesOf(BinaryOp::kSub));
  IssueBinary(BinaryOp::kSub, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src0 * src1 on the first `count` elements.
template <typename T>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mul, T, TypesOf(BinaryOp::kMul));
  IssueBinary(BinaryOp::kMul, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = src0 * src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mul, T, TypesOf(BinaryOp::kMul));
  IssueBinary(BinaryOp::kMul, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src0 / src1 on the first `count` elements. On dav-3510 the default `config` takes subnormal numbers
/// as zero.
template <typename T, const DivConfig& config = DEFAULT_DIV_CONFIG>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Div, T, TypesOf(BinaryOp::kDiv));
  IssueBinary(BinaryOp::kDiv, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()),
              kDenseBinary<T, T>, Flushes(config.algo));
}

/// Computes dst = src0 / src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG, typename Mask,
          belay::detail::IfMask<Mask> = true>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Div, T, TypesOf(BinaryOp::kDiv));
  IssueBinary(BinaryOp::kDiv, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams, Flushes(config.algo));
}

/// Computes dst = max(src0, src1) on the first `count` elements.
template <typename T>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Max, T, TypesOf(BinaryOp::kMax));
  IssueBinary(BinaryOp::kMax, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src0, src1) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Max, T, TypesOf(BinaryOp::kMax));
  IssueBinary(BinaryOp::kMax, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = min(src0, src1) on the first `count` elements.
template <typename T>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Min, T, TypesOf(BinaryOp::kMin));
  IssueBinary(BinaryOp::kMin, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = min(src0, src1) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Min, T, TypesOf(BinaryOp::kMin));
  IssueBinary(BinaryOp::kMin, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = max(src0 + src1, 0) on the first `count` elements.
template <typename T>
void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AddRelu, T, TypesOf(BinaryOp::kAddRelu));
  IssueBinary(BinaryOp::kAddRelu, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src0 + src1, 0) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
             uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AddRelu, T, TypesOf(BinaryOp::kAddRelu));
  IssueBinary(BinaryOp::kAddRelu, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = max(src0 - src1, 0) on the first `count` elements.
template <typename T>
void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(SubRelu, T, TypesOf(BinaryOp::kSubRelu));
  IssueBinary(BinaryOp::kSubRelu, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));
}

/// Computes dst = max(src0 - src1, 0) on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask`
/// selects. Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
             uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(SubRelu, T, TypesOf(BinaryOp::kSubRelu));
  IssueBinary(BinaryOp::kSubRelu, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src0 & src1, for any element type. On dav-2201 `count` is in units of 16 bits, whatever the type; on
/// dav-3510 it counts elements.
template <typename T>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  using Counted = BitwiseUnit<T>;
  IssueBinary(BinaryOp::kAnd, UnsignedOfWidth(kBitsOf<Counted>), dst, src0, src1,
              LowerCount(count, LanesOfTypes<Counted>()), kDenseBinary<Counted, Counted>);
}

/// Computes dst = src0 & src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
         uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(And, T, TypesOf(BinaryOp::kAnd));
  IssueBinary(BinaryOp::kAnd, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

/// Computes dst = src0 | src1, for any element type. On dav-2201 `count` is in units of 16 bits, whatever the type; on
/// dav-3510 it counts elements.
template <typename T>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace belay::detail;
  using Counted = BitwiseUnit<T>;
  IssueBinary(BinaryOp::kOr, UnsignedOfWidth(kBitsOf<Counted>), dst, src0, src1,
              LowerCount(count, LanesOfTypes<Counted>()), kDenseBinary<Counted, Counted>);
}

/// Computes dst = src0 | src1 on `repeatTime` repeats of 256 bytes (at most 255), in the lanes that `mask` selects.
/// Strides count 32-byte blocks.
template <typename T, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask,
        uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Or, T, TypesOf(BinaryOp::kOr));
  IssueBinary(BinaryOp::kOr, kElementTypeOf<T>, dst, src0, src1,
              LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams);
}

}  // namespace AscendC
