#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"

namespace belay::detail {

enum class FillPattern : uint8_t {
  kConstant,
  kAscending,  ///< Each lane, active or not, stands for one more than the lane before it.
};

/// Writes `value`, or a sequence that starts with it, to the active lanes.
struct VectorFill {
  static constexpr Unit kUnit = Unit::kVector;
  FillPattern pattern;
  DataType type;
  Operand dst;
  Scalar value;
  Lanes lanes;
};

constexpr TypeSupport TypesOf(FillPattern pattern) {
  if (pattern == FillPattern::kAscending) return Extended(kArithmeticTypes, {DataType::kInt8, DataType::kInt64});
  return Extended(kWordTypes | kFloatTypes,
                  kIntegerTypes | kComplexTypes | kSmallFloatTypes | TypeSet{DataType::kBool});
}

BELAY_API void Describe(const VectorFill& insn, Footprint& footprint);
BELAY_API void Execute(const VectorFill& insn);

}  // namespace belay::detail
