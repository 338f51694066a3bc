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
  kXor,
  kAbsSub,
  kPrelu,  ///< lhs, or lhs * rhs if that is negative.

  kShiftLeft,  ///< As for ScalarOp, by a signed amount. One that is negative or too large shifts everything out.
  kShiftRight,
};

/// dst = op(lhs, rhs) on the active lanes of each repeat. Inactive lanes of dst keep their value.
struct VectorBinary {
  static constexpr Unit kUnit = Unit::kVector;
  BinaryOp op;
  DataType type;
  Operand dst, lhs, rhs;
  Lanes lanes;
  Saturation saturation;
  bool flushes = false;  ///< A division takes subnormal operands and results as zero.
};

constexpr TypeSupport TypesOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::kAdd:
    case BinaryOp::kSub:
      return Extended(kArithmeticTypes, kFloatTypes | kIntegerTypes | kComplexTypes);
    case BinaryOp::kMul:
      return Extended(kArithmeticTypes, kFloatTypes | kWordTypes | kLongTypes | kComplexTypes);
    case BinaryOp::kDiv:
      return Extended(kHalfAndFloat, kWordTypes | kLongTypes | kComplexTypes);
    case BinaryOp::kMax:
    case BinaryOp::kMin:
      return Extended(kArithmeticTypes, kFloatTypes | kIntegerTypes);
    case BinaryOp::kAnd:
    case BinaryOp::kOr:
      return Extended({DataType::kInt16, DataType::kUint16}, kIntegerTypes);
    case BinaryOp::kAddRelu:
    case BinaryOp::kSubRelu:
      return Extended(kHalfAndFloat | TypeSet{DataType::kInt16}, kLongTypes);
    case BinaryOp::kAbsSub:
    case BinaryOp::kPrelu:
      return {{}, kHalfAndFloat};

    default:
      return {{}, kIntegerTypes};
  }
}

enum class ScalarOp : uint8_t {
  kAdd,
  kMul,
  kMax,
  kMin,
  kLeakyRelu,
  kShiftLeft,           ///< Bits move into the sign too.
  kShiftRight,          ///< Arithmetic for signed elements.
  kShiftRightRounding,  ///< A signed element gains the last bit shifted out.
  kSub,
  kDiv,
  kAnd,
  kOr,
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
  bool scalar_is_first = false;
};

constexpr bool IsShift(ScalarOp op) { return op >= ScalarOp::kShiftLeft && op <= ScalarOp::kShiftRightRounding; }

/// The operation that gives the same result from a tensor that is full of the scalar.
constexpr BinaryOp BinaryOpOf(ScalarOp op) {
  constexpr BinaryOp kSame[] = {BinaryOp::kAdd,   BinaryOp::kMul,       BinaryOp::kMax,        BinaryOp::kMin,
                                BinaryOp::kPrelu, BinaryOp::kShiftLeft, BinaryOp::kShiftRight, BinaryOp::kShiftRight,
                                BinaryOp::kSub,   BinaryOp::kDiv,       BinaryOp::kAnd,        BinaryOp::kOr};
  return kSame[static_cast<int>(op)];
}

constexpr TypeSupport TypesOf(ScalarOp op) {
  if (IsShift(op)) return Extended(kWordTypes, kIntegerTypes);
  if (op == ScalarOp::kLeakyRelu) return OnEveryChip(kHalfAndFloat);
  return {op < ScalarOp::kLeakyRelu ? kArithmeticTypes : TypeSet{}, TypesOf(BinaryOpOf(op)).dav3510};
}

/// The two halves of each 64-bit product.
struct VectorWideMultiply {
  static constexpr Unit kUnit = Unit::kVector;
  static constexpr TypeSupport kTypes = {{}, {DataType::kInt32, DataType::kUint32}};
  DataType type;
  Operand low, high, lhs, rhs;
  Lanes lanes;
};

/// Reads one element of UB on the vector pipe, for the instruction after it to take as a scalar.
struct VectorScalarLoad {
  static constexpr Unit kUnit = Unit::kVector;
  Address src;
  uint32_t bytes;
  Scalar* result;
};

BELAY_API void Describe(const VectorScalarLoad& insn, Footprint& footprint);
BELAY_API void Execute(const VectorScalarLoad& insn);
BELAY_API void Describe(const VectorWideMultiply& insn, Footprint& footprint);
BELAY_API void Execute(const VectorWideMultiply& insn);
BELAY_API void Describe(const VectorBinary& insn, Footprint& footprint);
BELAY_API void Execute(const VectorBinary& insn);
BELAY_API void Describe(const VectorScalar& insn, Footprint& footprint);
BELAY_API void Execute(const VectorScalar& insn);

}  // namespace belay::detail
