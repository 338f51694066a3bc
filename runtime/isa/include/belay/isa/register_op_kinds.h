// The groups of register operations. This is the only place that knows in which order register_ops.h lists them.
#pragma once

#include "belay/isa/register_ops.h"

namespace belay::detail {

/// Each lane of the result depends only on the same lane of the operands, and the result is no mask.
constexpr bool IsLaneWise(int op) { return op <= BELAY_REG_LOG10; }
/// The operation gives the same bits whatever the width of a lane.
constexpr bool IsBitwise(int op) {
  return op == BELAY_REG_MOVE || op == BELAY_REG_NOT || op == BELAY_REG_AND || op == BELAY_REG_OR ||
         op == BELAY_REG_XOR;
}
/// A lane-wise operation that computes with numbers, so that saturation affects it.
constexpr bool IsArithmetic(int op) {
  return IsLaneWise(op) && !IsBitwise(op) && op != BELAY_REG_SHIFT_LEFT && op != BELAY_REG_SHIFT_RIGHT;
}
constexpr bool IsComparison(int op) { return op >= BELAY_REG_LT && op <= BELAY_REG_NE; }
constexpr bool ReducesWholeRegister(int op) {
  return op == BELAY_REG_REDUCE_SUM || op == BELAY_REG_REDUCE_MAX || op == BELAY_REG_REDUCE_MIN;
}
/// Every operand is a mask.
constexpr bool IsOnMasks(int op) { return op >= BELAY_MASK_MOVE && op <= BELAY_MASK_EXPAND; }

static_assert(BELAY_REG_LOG10 + 1 == BELAY_REG_LT && BELAY_REG_NE - BELAY_REG_LT == 5 &&
                  BELAY_MASK_EXPAND + 1 == BELAY_REG_OP_COUNT,
              "an operation has been added outside the groups above");

}  // namespace belay::detail
