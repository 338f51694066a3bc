// `dst = a + b` and its like, over all the elements of `dst`.
#pragma once

#include "belay/basic_api/vector/binary.h"
#include "belay/basic_api/vector/compare.h"

#define BELAY_TENSOR_OPERATOR(symbol, ...)                                                \
  template <typename T>                                                                   \
  auto operator symbol(const LocalTensor<T>& lhs, const LocalTensor<T>& rhs) {            \
    return belay::detail::TensorExpression{[lhs, rhs](const auto& dst) { __VA_ARGS__; }}; \
  }

namespace AscendC {

BELAY_TENSOR_OPERATOR(+, Add(dst, lhs, rhs, dst.GetSize()))
BELAY_TENSOR_OPERATOR(-, Sub(dst, lhs, rhs, dst.GetSize()))
BELAY_TENSOR_OPERATOR(*, Mul(dst, lhs, rhs, dst.GetSize()))
BELAY_TENSOR_OPERATOR(/, Div(dst, lhs, rhs, dst.GetSize()))

BELAY_TENSOR_OPERATOR(&, And(dst, lhs, rhs, dst.GetLength() / sizeof(belay::detail::BitwiseUnit<T>)))
BELAY_TENSOR_OPERATOR(|, Or(dst, lhs, rhs, dst.GetLength() / sizeof(belay::detail::BitwiseUnit<T>)))

// These give a bit for each element of `lhs`.
BELAY_TENSOR_OPERATOR(<, Compare(dst, lhs, rhs, CMPMODE::LT, lhs.GetSize()))
BELAY_TENSOR_OPERATOR(>, Compare(dst, lhs, rhs, CMPMODE::GT, lhs.GetSize()))
BELAY_TENSOR_OPERATOR(<=, Compare(dst, lhs, rhs, CMPMODE::LE, lhs.GetSize()))
BELAY_TENSOR_OPERATOR(>=, Compare(dst, lhs, rhs, CMPMODE::GE, lhs.GetSize()))
BELAY_TENSOR_OPERATOR(==, Compare(dst, lhs, rhs, CMPMODE::EQ, lhs.GetSize()))
BELAY_TENSOR_OPERATOR(!=, Compare(dst, lhs, rhs, CMPMODE::NE, lhs.GetSize()))

}  // namespace AscendC

#undef BELAY_TENSOR_OPERATOR
