// Comparisons, which give a bit for each lane, and the selection that those bits steer.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"

namespace belay::detail {

/// Every relation is false for NaN, unless the comparison says otherwise.
enum class Relation : uint8_t { kLess, kGreater, kEqual, kLessOrEqual, kGreaterOrEqual, kNotEqual };

/// The second source of a comparison or a selection.
struct OperandOrScalar {
  OperandOrScalar(const Operand& operand) : vector(operand), is_scalar(false) {}
  OperandOrScalar(Scalar value) : scalar(value), is_scalar(true) {}

  Operand vector;
  Scalar scalar;
  bool is_scalar;
};

/// Writes the bits of all repeats end to end at `dst`, lowest bit first; or those of one repeat to a register.
/// The bit of an inactive lane is 0.
struct VectorCompare {
  static constexpr Unit kUnit = Unit::kVector;
  Relation relation;
  DataType type;
  Address dst;
  Operand lhs;
  OperandOrScalar rhs;
  Lanes lanes;
  LaneMask* result_register = nullptr;
  bool nan_is_unequal = false;
};

constexpr TypeSupport TypesOf(Relation relation) {
  const TypeSet added = kFloatTypes | kIntegerTypes;
  if (relation != Relation::kEqual) return Extended(kHalfAndFloat, added);
  return Extended(kHalfAndFloat | TypeSet{DataType::kInt32}, added | TypeSet{DataType::kDouble});
}

/// Where a selection finds its bit for each lane.
struct Selector {
  enum class Kind : uint8_t {
    kRegister,   ///< Every repeat uses `bits`.
    kFixed,      ///< Every repeat uses the first bits at `at`.
    kAdvancing,  ///< Each repeat takes the next bits at `at`.
  };

  Kind kind;
  Address at;
  LaneMask bits = 0;
};

/// dst = bit ? if_set : if_clear on the active lanes.
struct VectorSelect {
  static constexpr Unit kUnit = Unit::kVector;
  static constexpr TypeSupport kTypes = Extended(kHalfAndFloat, kFloatTypes | kIntegerTypes | kComplexTypes);
  DataType type;
  Operand dst;
  Selector selector;
  Operand if_set;
  OperandOrScalar if_clear;
  Lanes lanes;
  bool inverts = false;  ///< The two sources change places.
};

/// Copies the 16 bytes of the compare register from or to UB.
struct CompareMaskMove {
  static constexpr Unit kUnit = Unit::kVector;
  enum class Direction : uint8_t { kLoad, kStore };
  Direction direction;
  Address at;
  LaneMask* compare_register;
};

BELAY_API void Describe(const VectorCompare& insn, Footprint& footprint);
BELAY_API void Execute(const VectorCompare& insn);
BELAY_API void Describe(const VectorSelect& insn, Footprint& footprint);
BELAY_API void Execute(const VectorSelect& insn);
BELAY_API void Describe(const CompareMaskMove& insn, Footprint& footprint);
BELAY_API void Execute(const CompareMaskMove& insn);

}  // namespace belay::detail
