// Arithmetic and logic on two operands of one type.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

enum class BinaryOp : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kAddRelu,
  kSubRelu,
};

/// dst = op(lhs, rhs) on the active lanes of each repeat. Inactive lanes of dst keep their value.
struct VectorBinary {
  static constexpr Unit kUnit = Unit::kVector;
  BinaryOp op;
  DataType type;
  Operand dst, lhs, rhs;
  Lanes lanes;
  Saturation saturation;
};

constexpr TypeSupport TypesOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::kDiv:
      return {kHalfAndFloat};
    case BinaryOp::kAnd:
    case BinaryOp::kOr:
      return {{DataType::kInt16, DataType::kUint16}};
    case BinaryOp::kAddRelu:
    case BinaryOp::kSubRelu:
      return {kHalfAndFloat | TypeSet{DataType::kInt16}};
    default:
      return {kArithmeticTypes};
  }
}

enum class ScalarOp : uint8_t {
  kAdd,
  kMul,
  kMax,
  kMin,
  kLeakyRelu,
  kShiftLeft,           ///< A signed element keeps its sign bit.
  kShiftRight,          ///< Arithmetic for signed elements.
  kShiftRightRounding,  ///< A signed element gains the last bit shifted out.
};

/// dst = op(src, scalar) on the active lanes.
struct VectorScalar {
  static constexpr Unit kUnit = Unit::kVector;
  ScalarOp op;
  DataType type;
  Operand dst, src;
  Scalar scalar;
  Lanes lanes;
  Saturation saturation;
};

constexpr bool IsShift(ScalarOp op) { return op >= ScalarOp::kShiftLeft; }

constexpr TypeSupport TypesOf(ScalarOp op) {
  if (IsShift(op)) return {{DataType::kInt16, DataType::kUint16, DataType::kInt32, DataType::kUint32}};
  return {op == ScalarOp::kLeakyRelu ? kHalfAndFloat : kArithmeticTypes};
}

BELAY_API void Describe(const VectorBinary& insn, Footprint& footprint);
BELAY_API void Execute(const VectorBinary& insn);
BELAY_API void Describe(const VectorScalar& insn, Footprint& footprint);
BELAY_API void Execute(const VectorScalar& insn);

}  // namespace belay::detail
