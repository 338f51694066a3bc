#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

enum class UnaryOp : uint8_t { kAbs, kRelu, kNot, kExp, kLn, kSqrt, kRsqrt, kReciprocal };

/// dst = op(src) on the active lanes.
struct VectorUnary {
  static constexpr Unit kUnit = Unit::kVector;
  UnaryOp op;
  DataType type;
  Operand dst, src;
  Lanes lanes;
  Saturation saturation;
};

constexpr TypeSupport TypesOf(UnaryOp op) {
  if (op == UnaryOp::kNot) return {{DataType::kInt16, DataType::kUint16}};
  return {op == UnaryOp::kRelu ? kHalfAndFloat | TypeSet{DataType::kInt32} : kHalfAndFloat};
}

BELAY_API void Describe(const VectorUnary& insn, Footprint& footprint);
BELAY_API void Execute(const VectorUnary& insn);

}  // namespace belay::detail
