// dst = op(src0, src1), element by element. Each call takes a count, or a mask with repeats and strides.
#pragma once

#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_binary.h"

namespace belay::detail {

template <typename T>
void IssueBinary(BinaryOp op, DataType type, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                 const AscendC::LocalTensor<T>& src1, const Lanes& lanes,
                 const AscendC::BinaryRepeatParams& strides = {}) {
  Issue(VectorBinary{op, type, DstOperand(dst, strides), Src0Operand(src0, strides), Src1Operand(src1, strides), lanes,
                     CurrentCore().vector.saturation});
}

}  // namespace belay::detail

#define BELAY_BINARY_MASKED_CALL(Name)                                                                      \
  template <typename T, bool isSetMask = true>                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,              \
            belay::detail::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) { \
    using namespace belay::detail;                                                                          \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::k##Name));                                                \
    IssueBinary(BinaryOp::k##Name, kElementTypeOf<T>, dst, src0, src1,                                      \
                LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), repeatParams);                   \
  }

#define BELAY_BINARY_CALL(Name)                                                                                        \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::k##Name));                                                           \
    IssueBinary(BinaryOp::k##Name, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));          \
  }                                                                                                                    \
  BELAY_BINARY_MASKED_CALL(Name)

/// The form with a count takes any element type, and always counts 16-bit units.
#define BELAY_BITWISE_CALL(Name)                                                                                       \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    IssueBinary(BinaryOp::k##Name, DataType::kUint16, dst, src0, src1, LowerCount(count, LanesOfTypes<uint16_t>()));   \
  }                                                                                                                    \
  BELAY_BINARY_MASKED_CALL(Name)

namespace AscendC {

BELAY_BINARY_CALL(Add)
BELAY_BINARY_CALL(Sub)
BELAY_BINARY_CALL(Mul)
BELAY_BINARY_CALL(Div)
BELAY_BINARY_CALL(Max)
BELAY_BINARY_CALL(Min)
BELAY_BINARY_CALL(AddRelu)
BELAY_BINARY_CALL(SubRelu)
BELAY_BITWISE_CALL(And)
BELAY_BITWISE_CALL(Or)

}  // namespace AscendC

#undef BELAY_BINARY_CALL
#undef BELAY_BITWISE_CALL
#undef BELAY_BINARY_MASKED_CALL
