// Instructions that the chip lacks. Each stands for the run of plain vector instructions that a library routine issues.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_compare.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

enum class SpecialOp : uint8_t {
  // Of x alone.
  kAcos,
  kAcosh,
  kAsin,
  kAsinh,
  kAtan,
  kAtanh,
  kCos,
  kCosh,
  kSin,
  kSinh,
  kTan,
  kTanh,
  kErf,
  kErfc,
  kLgamma,
  kDigamma,
  kLog,
  kLog2,
  kLog10,
  kCeil,
  kFloor,
  kRound,
  kTrunc,
  kFrac,
  kSign,
  kSigmoid,
  kSilu,
  kGelu,
  kFasterGelu,
  kFasterGeluV2,
  // Of x and the parameter.
  kExp,  ///< With a parameter above 0, that many terms of a Taylor series stand for the exponential of x's fraction.
  kSwish,
  kClampMax,
  kClampMin,
  // Of x and y.
  kFmod,
  kPower,
  kXor,
  kReGlu,
  kGeGLU,
  // Of x, y and the parameter.
  kSwiGLU,
  kAxpy,  ///< x * parameter + y
};

constexpr bool TakesY(SpecialOp op) {
  return IsAmong(op, SpecialOp::kFmod, SpecialOp::kPower, SpecialOp::kXor, SpecialOp::kReGlu, SpecialOp::kGeGLU,
                 SpecialOp::kSwiGLU, SpecialOp::kAxpy);
}

constexpr TypeSupport TypesOf(SpecialOp op) {
  if (op == SpecialOp::kXor) return OnBothChips({DataType::kInt16, DataType::kUint16});
  if (op == SpecialOp::kPower)
    return Extended(kHalfAndFloat | TypeSet{DataType::kInt32}, kFloatTypes | kByteTypes | kWordTypes);
  if (op == SpecialOp::kSign) return Extended(kHalfAndFloat, {DataType::kInt64});

  return OnBothChips(op == SpecialOp::kReGlu ? kFloatTypes : kHalfAndFloat);
}

/// The low 32 bits of the power. A negative exponent gives the quotient, truncated.
constexpr int32_t IntegerPower(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint32_t result = 1;
  auto square = static_cast<uint32_t>(base);
  for (auto bits = static_cast<uint32_t>(exponent); bits != 0; bits >>= 1, square *= square) {
    if ((bits & 1) != 0) result *= square;
  }
  return static_cast<int32_t>(result);
}

/// dst = op(x, y) on the active lanes, computed in float and rounded once. Only kPower takes a scalar for x or y.
struct VectorSpecial {
  static constexpr Unit kUnit = Unit::kVector;
  SpecialOp op;
  DataType type;
  Operand dst;
  OperandOrScalar x, y;
  float parameter;
  Lanes lanes;
  Saturation saturation;
  /// Where the device would keep its intermediate values.
  Address scratch;
  uint32_t scratch_bytes;
};

/// Moves runs of bytes within UB along up to three axes, innermost first. Only elements need be aligned.
struct Rearrange {
  static constexpr Unit kUnit = Unit::kVector;
  struct Axis {
    uint32_t count = 1;
    uint32_t dst_pitch = 0, src_pitch = 0;  ///< In bytes. A source pitch of 0 repeats a run.
  };

  Address dst, src;
  uint32_t element_bytes;
  uint32_t run_bytes;
  Axis inner, middle, outer;
};

/// Ends the life of a routine's intermediate values. The device leaves other values there than Belay does.
struct DiscardScratch {
  static constexpr Unit kUnit = Unit::kVector;
  Address start;
  uint32_t bytes;
};

BELAY_API void Describe(const VectorSpecial& insn, Footprint& footprint);
BELAY_API void Execute(const VectorSpecial& insn);
BELAY_API void Describe(const Rearrange& insn, Footprint& footprint);
BELAY_API void Execute(const Rearrange& insn);
BELAY_API void Describe(const DiscardScratch& insn, Footprint& footprint);
inline void Execute(const DiscardScratch& /*insn*/) {}

}  // namespace belay::detail
