#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_results.h"

namespace belay::detail {

enum class ReduceOp : uint8_t { kSum, kMax, kMin };

/// The lanes that give one result.
enum class ReduceScope : uint8_t {
  kPair,
  kBlock,
  kRepeat,
  kTotal,  ///< Sums only: the sums of the repeats are added in order, into VectorResults::sum. There is no `dst`.
};

/// What the maximum or minimum of a repeat stores. An index is as wide as the value, or 32 bits on its own.
enum class ExtremeLayout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };

/// Combines active lanes as a binary tree, neighbours first, rounding to `type` at each step. A pair or block with no
/// active lane stores nothing. The extremes of repeats also set VectorResults::extreme.
struct VectorReduce {
  static constexpr Unit kUnit = Unit::kVector;

  constexpr bool finds_extremes() const { return scope == ReduceScope::kRepeat && op != ReduceOp::kSum; }
  constexpr uint32_t lanes_per_result() const {
    return scope == ReduceScope::kPair    ? 2
           : scope == ReduceScope::kBlock ? lanes.per_repeat / kBlocksPerRepeat
                                          : lanes.per_repeat;
  }
  constexpr uint32_t result_bytes() const {
    const uint32_t value_bytes = op == ReduceOp::kSum && IsInteger(type) ? sizeof(int32_t) : BitsOf(type) / 8;
    if (!finds_extremes() || layout == ExtremeLayout::kValue) return value_bytes;
    return layout == ExtremeLayout::kIndex ? sizeof(uint32_t) : 2 * value_bytes;
  }
  /// The bytes that the results of one repeat span.
  constexpr uint32_t repeat_result_bytes() const { return lanes.per_repeat / lanes_per_result() * result_bytes(); }

  ReduceOp op;
  ReduceScope scope;
  DataType type;
  Address dst;
  uint16_t dst_stride;  ///< Between repeats, in units of repeat_result_bytes().
  Operand src;
  Lanes lanes;
  VectorResults* results;
  bool saturates;  ///< As Saturation::floats, at each step.
  ExtremeLayout layout = ExtremeLayout::kValueIndex;
  bool stores_idle_groups = false;  ///< A pair or block with no active lane stores 0 or an infinity.
};

/// Reduces the results of the repeats again, as a tree, and stores one value; `with_index`, also its first place in
/// `src`, in bits of the same width. Sets VectorResults::sum or VectorResults::extreme.
struct VectorReduceAll {
  static constexpr Unit kUnit = Unit::kVector;
  ReduceOp op;
  DataType type;
  Address dst;
  Operand src;
  Lanes lanes;
  VectorResults* results;
  bool saturates, with_index;
};

/// Only a whole repeat takes integers, and it sums them in 32 bits.
constexpr TypeSupport TypesOf(ReduceScope scope) {
  return Extended(kHalfAndFloat, scope == ReduceScope::kRepeat ? kWordTypes : TypeSet{});
}

constexpr TypeSupport TypesOfReduceAll(ReduceOp op) {
  return Extended(kHalfAndFloat,
                  kLongTypes | (op == ReduceOp::kSum ? TypeSet{DataType::kInt32, DataType::kUint32} : kWordTypes));
}

BELAY_API void Describe(const VectorReduceAll& insn, Footprint& footprint);
BELAY_API void Execute(const VectorReduceAll& insn);

BELAY_API void Describe(const VectorReduce& insn, Footprint& footprint);
BELAY_API void Execute(const VectorReduce& insn);

}  // namespace belay::detail
