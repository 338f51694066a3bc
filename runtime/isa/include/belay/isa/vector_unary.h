#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

enum class UnaryOp : uint8_t { kAbs, kRelu, kNot, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kNeg };

/// dst = op(src) on the active lanes. The absolute value of a complex number has the type of its parts.
struct VectorUnary {
  static constexpr Unit kUnit = Unit::kVector;
  UnaryOp op;
  DataType type;
  Operand dst, src;
  Lanes lanes;
  Saturation saturation;
  bool flushes = false;  ///< Exp, Ln, the roots and the reciprocal take subnormal operands and results as zero.
};

constexpr TypeSupport TypesOf(UnaryOp op) {
  constexpr TypeSet kSigned = kArithmeticTypes | TypeSet{DataType::kInt8, DataType::kInt64};
  switch (op) {
    case UnaryOp::kAbs:
      return Extended(kHalfAndFloat, kSigned | kComplexTypes);
    case UnaryOp::kNeg:
      return OnNewerChip(kSigned);
    case UnaryOp::kRelu:
      return Extended(kHalfAndFloat | TypeSet{DataType::kInt32}, {DataType::kInt64});
    case UnaryOp::kNot:
      return Extended({DataType::kInt16, DataType::kUint16}, kIntegerTypes | kHalfAndFloat);
    case UnaryOp::kReciprocal:
      return Extended(kHalfAndFloat, kLongTypes);
    case UnaryOp::kExp:
    case UnaryOp::kLn:
    case UnaryOp::kSqrt:
    case UnaryOp::kRsqrt:
      return OnBothChips(kHalfAndFloat);
  }
  __builtin_unreachable();
}

constexpr uint32_t ResultBitsOf(const VectorUnary& insn) { return BitsOf(insn.type) / (IsComplex(insn.type) ? 2 : 1); }

BELAY_API void Describe(const VectorUnary& insn, Footprint& footprint);
BELAY_API void Execute(const VectorUnary& insn);

}  // namespace belay::detail
