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
  kPrelu,      ///< lhs, or lhs * rhs if that is negative.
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
      return OnNewerChip(kHalfAndFloat);
    case BinaryOp::kXor:
    case BinaryOp::kShiftLeft:
    case BinaryOp::kShiftRight:
      return OnNewerChip(kIntegerTypes);
  }
  __builtin_unreachable();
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

constexpr bool IsShift(ScalarOp op) {
  return op == ScalarOp::kShiftLeft || op == ScalarOp::kShiftRight || op == ScalarOp::kShiftRightRounding;
}

/// The operation that gives the same result from a tensor that is full of the scalar.
constexpr BinaryOp BinaryOpOf(ScalarOp op) {
  switch (op) {
    case ScalarOp::kAdd:
      return BinaryOp::kAdd;
    case ScalarOp::kSub:
      return BinaryOp::kSub;
    case ScalarOp::kMul:
      return BinaryOp::kMul;
    case ScalarOp::kDiv:
      return BinaryOp::kDiv;
    case ScalarOp::kMax:
      return BinaryOp::kMax;
    case ScalarOp::kMin:
      return BinaryOp::kMin;
    case ScalarOp::kAnd:
      return BinaryOp::kAnd;
    case ScalarOp::kOr:
      return BinaryOp::kOr;
    case ScalarOp::kShiftLeft:
      return BinaryOp::kShiftLeft;
    case ScalarOp::kShiftRight:
    case ScalarOp::kShiftRightRounding:
      return BinaryOp::kShiftRight;
    case ScalarOp::kLeakyRelu:
      return BinaryOp::kPrelu;
  }
  __builtin_unreachable();
}

constexpr TypeSupport TypesOf(ScalarOp op) {
  switch (op) {
    case ScalarOp::kAdd:
    case ScalarOp::kMul:
    case ScalarOp::kMax:
    case ScalarOp::kMin:
      return TypesOf(BinaryOpOf(op));
    case ScalarOp::kLeakyRelu:
      return OnBothChips(kHalfAndFloat);
    case ScalarOp::kShiftLeft:
    case ScalarOp::kShiftRight:
    case ScalarOp::kShiftRightRounding:
      return Extended(kWordTypes, kIntegerTypes);
    case ScalarOp::kSub:
      return OnNewerChip(kFloatTypes | kIntegerTypes | kComplexTypes);
    case ScalarOp::kDiv:
      return OnNewerChip(kHalfAndFloat | kWordTypes | kLongTypes | kComplexTypes);
    case ScalarOp::kAnd:
    case ScalarOp::kOr:
      return OnNewerChip(kIntegerTypes);
  }
  __builtin_unreachable();
}

/// The two halves of each 64-bit product.
struct VectorWideMultiply {
  static constexpr Unit kUnit = Unit::kVector;
  static constexpr TypeSupport kTypes = OnNewerChip({DataType::kInt32, DataType::kUint32});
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
