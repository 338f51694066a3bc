// The element-wise calls that dav-3510 adds. Each takes a count.
#pragma once

#include "belay/basic_api/vector/binary.h"
#include "belay/basic_api/vector/compound_cast.h"
#include "belay/basic_api/vector/unary.h"

#define BELAY_COUNTED_CALL(Name, op)                                                                             \
  template <typename T>                                                                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) { \
    using namespace belay::detail;                                                                               \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::op));                                                          \
    IssueBinary(BinaryOp::op, kElementTypeOf<T>, dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));         \
  }

#define BELAY_TENSOR_SHIFT(Name)                                                                                       \
  template <typename T, typename U>                                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    BELAY_REQUIRE_TYPE(Name, T, TypesOf(BinaryOp::k##Name));                                                           \
    static_assert(std::is_same_v<PrimT<U>, std::make_signed_t<PrimT<T>>>,                                              \
                  "the amounts must be signed, and as wide as the elements");                                          \
    IssueBinary(BinaryOp::k##Name, kElementTypeOf<T>, dst, src0, src1.template ReinterpretCast<T>(),                   \
                LowerCount(count, LanesOfTypes<T>()));                                                                 \
  }

#define BELAY_EXP_SUB(Name)                                                                                      \
  template <typename T, typename U>                                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, uint32_t count) { \
    using namespace belay::detail;                                                                               \
    BELAY_REQUIRE_TYPE(Name, T, ResultTypesOf(NarrowingOp::kExpSub, kElementTypeOf<U>));                         \
    IssueNarrowing<NarrowingOp::kExpSub>(dst, src0, src1, LowerCount(count, LanesOfTypes<T, U>()));              \
  }

namespace AscendC {

/// Computes dst = src0 < 0 ? src0 * src1 : src0.
BELAY_COUNTED_CALL(Prelu, kPrelu)

/// Computes dst = |src0 - src1|.
BELAY_COUNTED_CALL(AbsSub, kAbsSub)
/// Is the older name of AbsSub.
BELAY_COUNTED_CALL(FusedAbsSub, kAbsSub)

/// Computes dst = exp(src0 - src1), computed in float.
BELAY_EXP_SUB(ExpSub)
/// Is the older name of ExpSub.
BELAY_EXP_SUB(FusedExpSub)

/// Shifts each element of src0 left by the same element of src1, which is signed and as wide.
BELAY_TENSOR_SHIFT(ShiftLeft)
/// Shifts each element of src0 right by the same element of src1, which is signed and as wide.
BELAY_TENSOR_SHIFT(ShiftRight)

/// Multiplies 32-bit integers into 64 bits. The lower half of each product goes to `dst0`, and the upper half to
/// `dst1`.
template <typename T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, uint32_t count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Mull, T, VectorWideMultiply::kTypes);
  Issue(VectorWideMultiply{kElementTypeOf<T>, DenseOperand(dst0), DenseOperand(dst1), DenseOperand(src0),
                           DenseOperand(src1), LowerCount(count, LanesOfTypes<T>())});
}

/// Computes dst = -src on the first `count` elements.
template <typename T>
void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Neg, T, TypesOf(UnaryOp::kNeg));
  IssueUnary(UnaryOp::kNeg, dst, src, LowerCount(count, LanesOfTypes<T>()));
}

/// Stores the modulus of each of the first `count` complex numbers.
template <typename T, typename U,
          typename = std::enable_if_t<belay::detail::IsComplex(belay::detail::kElementTypeOf<U>)>>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const int32_t& count) {
  using namespace belay::detail;
  static_assert(std::is_same_v<Complex<PrimT<T>>, PrimT<U>>,
                "the absolute value of a complex number has the type of its parts");
  const Lanes lanes = LowerCount(count, LanesOfTypes<U>());
  Issue(VectorUnary{UnaryOp::kAbs, kElementTypeOf<U>, DenseOperand(dst, lanes), DenseOperand(src), lanes});
}

/// Rounds to an integral value of the same type.
template <typename T, RoundMode roundMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(Truncate, T, OnNewerChip(kFloatTypes));
  static_assert(belay::detail::IsAmong(roundMode, RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL,
                                       RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC),
                "Truncate does not take this rounding mode");
  Cast(dst, src, roundMode, count);
}

}  // namespace AscendC

#undef BELAY_COUNTED_CALL
#undef BELAY_TENSOR_SHIFT
#undef BELAY_EXP_SUB
