#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

enum class MultiplyAddOp : uint8_t {
  kAddProduct,    ///< dst = lhs * rhs + dst
  kAddScaled,     ///< dst = lhs * scalar + dst
  kScaleDst,      ///< dst = lhs * dst + rhs
  kScaleDstRelu,  ///< dst = max(lhs * dst + rhs, 0)
};

/// A multiplication and an addition that update dst. They are not fused: the product is rounded to `dst_type` first.
struct VectorMultiplyAdd {
  static constexpr Unit kUnit = Unit::kVector;
  MultiplyAddOp op;
  DataType dst_type, src_type;
  Operand dst, lhs, rhs;
  Scalar scalar;
  Lanes lanes;
  Saturation saturation;
};

/// The source types that go with a destination type. The forms that add to dst may sum halves in float.
constexpr TypeSupport SourceTypesOf(MultiplyAddOp op, DataType dst_type) {
  const bool may_widen = op == MultiplyAddOp::kAddProduct || op == MultiplyAddOp::kAddScaled;
  if (kHalfAndFloat.Contains(dst_type)) return OnBothChips({dst_type, may_widen ? DataType::kHalf : dst_type});
  const bool takes_bfloat = op == MultiplyAddOp::kAddScaled || op == MultiplyAddOp::kScaleDst;
  const bool is_added = kLongTypes.Contains(dst_type) || (takes_bfloat && dst_type == DataType::kBFloat16);
  return OnNewerChip(is_added ? TypeSet{dst_type} : TypeSet{});
}

BELAY_API void Describe(const VectorMultiplyAdd& insn, Footprint& footprint);
BELAY_API void Execute(const VectorMultiplyAdd& insn);

}  // namespace belay::detail
