// dst = op(src0, src1), element by element. Each call takes a count, or a mask with repeats and strides.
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

// The variable arguments are the last of the template's parameters, after an empty one.
#define BELAY_BINARY_MASKED_CALL(Name, flushes, ...)                                                        \
  template <typename T, bool isSetMask = true __VA_ARGS__>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,              \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) { \
    using namespace belay::detail;                                                                          \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::k##Name));                                                \
    IssueBinary(BinaryOp::k##Name, kElementTypeOf<T>, dst, src0, src1,                                      \
                LowerMask<isSetMask>(mask, repeatTime, MaskedLanesOf<T>()), repeatParams, flushes);         \
  }

#define BELAY_BINARY_CALL(Name, flushes, ...)                                                                          \
  template <typename T __VA_ARGS__>                                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::k##Name));                                                           \
    IssueBinary(BinaryOp::k##Name, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()),           \
                kDenseBinary<T, T>, flushes);                                                                          \
  }                                                                                                                    \
  BELAY_BINARY_MASKED_CALL(Name, flushes, __VA_ARGS__)

/// The form with a count takes any element type.
#define BELAY_BITWISE_CALL(Name)                                                                                       \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    using Counted = BitwiseUnit<T>;                                                                                    \
    IssueBinary(BinaryOp::k##Name, UnsignedOfWidth(kBitsOf<Counted>), dst, src0, src1,                                 \
                LowerCount(count, LanesOfTypes<Counted>()), kDenseBinary<Counted, Counted>);                           \
  }                                                                                                                    \
  BELAY_BINARY_MASKED_CALL(Name, false, )

namespace AscendC {

BELAY_BINARY_CALL(Add, false, )
BELAY_BINARY_CALL(Sub, false, )
BELAY_BINARY_CALL(Mul, false, )
BELAY_BINARY_CALL(Div, Flushes(config.algo), , const DivConfig& config = DEFAULT_DIV_CONFIG)
BELAY_BINARY_CALL(Max, false, )
BELAY_BINARY_CALL(Min, false, )
BELAY_BINARY_CALL(AddRelu, false, )
BELAY_BINARY_CALL(SubRelu, false, )
BELAY_BITWISE_CALL(And)
BELAY_BITWISE_CALL(Or)

}  // namespace AscendC

#undef BELAY_BINARY_CALL
#undef BELAY_BITWISE_CALL
#undef BELAY_BINARY_MASKED_CALL
