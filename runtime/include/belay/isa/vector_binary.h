#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"

namespace belay::detail {

enum class BinaryOp : uint8_t { kAdd, kSub, kMul };

/// dst = op(lhs, rhs) on the active lanes of each repeat. Inactive lanes of dst keep their value.
struct VectorBinary {
  static constexpr Unit kUnit = Unit::kVector;
  BinaryOp op;
  DataType type;
  Operand dst, lhs, rhs;
  Lanes lanes;
};

constexpr TypeSupport TypesOf(BinaryOp /*op*/) {
  return {{DataType::kInt16, DataType::kInt32, DataType::kHalf, DataType::kFloat}};
}

BELAY_API void Describe(const VectorBinary& insn, Footprint& footprint);
BELAY_API void Execute(const VectorBinary& insn);

}  // namespace belay::detail
