// `dst = a + b` and its kin on whole tensors. An operator computes nothing until its result is assigned.
#pragma once

#include "belay/basic_api/vector/binary.h"
#include "belay/basic_api/vector/compare.h"

namespace belay::detail {

/// Covers the whole of dst.
template <BinaryOp kOp, typename T>
struct [[nodiscard]] BinaryExpression {
  template <typename Dst>
  void ComputeInto(const AscendC::LocalTensor<Dst>& dst) const {
    constexpr bool kIsBitwise = kOp == BinaryOp::kAnd || kOp == BinaryOp::kOr;
    using Lane = std::conditional_t<kIsBitwise, uint16_t, AscendC::PrimT<T>>;
    static_assert(Takes<Lane>(TypesOf(kOp)), "this operator does not take this element type on " BELAY_ARCH_NAME);
    const uint64_t count = BytesOf<AscendC::PrimT<T>>(dst.GetSize()) / sizeof(Lane);
    IssueBinary(kOp, kDataTypeOf<Lane>, dst, lhs, rhs, LowerCount(count, LanesOfTypes<Lane>()));
  }

  AscendC::LocalTensor<T> lhs, rhs;
};

/// Covers the whole of its left operand.
template <AscendC::CMPMODE kMode, typename T>
struct [[nodiscard]] Comparison {
  template <typename Dst>
  void ComputeInto(const AscendC::LocalTensor<Dst>& dst) const {
    AscendC::Compare(dst, lhs, rhs, kMode, lhs.GetSize());
  }

  AscendC::LocalTensor<T> lhs, rhs;
};

}  // namespace belay::detail

#define BELAY_TENSOR_OPERATOR(symbol, Expression, kind)                                                        \
  template <typename T>                                                                                        \
  belay::detail::Expression<kind, T> operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) { \
    return {src0, src1};                                                                                       \
  }

namespace AscendC {

BELAY_TENSOR_OPERATOR(+, BinaryExpression, belay::detail::BinaryOp::kAdd)
BELAY_TENSOR_OPERATOR(-, BinaryExpression, belay::detail::BinaryOp::kSub)
BELAY_TENSOR_OPERATOR(*, BinaryExpression, belay::detail::BinaryOp::kMul)
BELAY_TENSOR_OPERATOR(/, BinaryExpression, belay::detail::BinaryOp::kDiv)
BELAY_TENSOR_OPERATOR(&, BinaryExpression, belay::detail::BinaryOp::kAnd)
BELAY_TENSOR_OPERATOR(|, BinaryExpression, belay::detail::BinaryOp::kOr)
BELAY_TENSOR_OPERATOR(<, Comparison, CMPMODE::LT)
BELAY_TENSOR_OPERATOR(>, Comparison, CMPMODE::GT)
BELAY_TENSOR_OPERATOR(==, Comparison, CMPMODE::EQ)
BELAY_TENSOR_OPERATOR(<=, Comparison, CMPMODE::LE)
BELAY_TENSOR_OPERATOR(>=, Comparison, CMPMODE::GE)
BELAY_TENSOR_OPERATOR(!=, Comparison, CMPMODE::NE)

}  // namespace AscendC

#undef BELAY_TENSOR_OPERATOR
