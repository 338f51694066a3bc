// Register calls that work lane by lane.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace AscendC::Reg {

/// `Mode` is MaskMergeMode, or `auto` if a pointer to a SpecificMode may replace it.
#define BELAY_REG_UNARY(Name, op, Mode, types)                                        \
  template <typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING, typename U> \
  void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                    \
    using namespace belay::detail::reg;                                               \
    BELAY_REG_REQUIRE(Name, T, U, types);                                             \
    BELAY_REG_REQUIRE_ZEROING(Name, mode);                                            \
    Compute<U>(BELAY_REG_##op, FlagsOf(mode), &dstReg, &srcReg, nullptr, &mask);      \
  }

#define BELAY_REG_BINARY(Name, op, types)                                                      \
  template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U> \
  void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                                \
    using namespace belay::detail::reg;                                                        \
    BELAY_REG_REQUIRE(Name, T, U, types);                                                      \
    if constexpr (!TakesMode(BELAY_REG_##op, FlagsOf(mode))) {                                 \
      BELAY_REG_REQUIRE_ZEROING(Name, mode);                                                   \
    }                                                                                          \
    Compute<U>(BELAY_REG_##op, FlagsOf(mode), &dstReg, &srcReg0, &srcReg1, &mask);             \
  }

#define BELAY_REG_WITH_SCALAR(Name, op, types, scalar)                                                     \
  template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S> \
  void Name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {                                          \
    using namespace belay::detail::reg;                                                                    \
    BELAY_REG_REQUIRE(Name, T, S, types);                                                                  \
    BELAY_REG_REQUIRE_ZEROING(Name, mode);                                                                 \
    ComputeWithScalar<S>(BELAY_REG_##op, FlagsOf(mode), &dstReg, &srcReg, scalar, &mask);                  \
  }

/// A signed lane keeps its sign bit in both directions.
#define BELAY_REG_SHIFTS(Name, op)                                                                           \
  BELAY_REG_WITH_SCALAR(Name##s, op, kIntegers, belay_reg_shift_amount(scalarValue))                         \
  template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            typename S, typename V>                                                                          \
  void Name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask) {                                              \
    using namespace belay::detail::reg;                                                                      \
    BELAY_REG_REQUIRE(Name, T, S, kIntegers);                                                                \
    static_assert(sizeof(Element<S>) == sizeof(Element<V>) && sizeof(S) == sizeof(V),                        \
                  #Name " takes amounts that are as wide as the lanes");                                     \
    BELAY_REG_REQUIRE_ZEROING(Name, mode);                                                                   \
    Compute<S>(BELAY_REG_##op, FlagsOf(mode), &dstReg, &srcReg0, &srcReg1, &mask);                           \
  }

/// Computes the absolute value of each active lane.
BELAY_REG_UNARY(Abs, ABS, MaskMergeMode, kSignedNumbers)
/// Negates each active lane.
BELAY_REG_UNARY(Neg, NEG, MaskMergeMode, kSignedNumbers)
/// Computes max(src, 0) in each active lane.
BELAY_REG_UNARY(Relu, RELU, MaskMergeMode, kSignedNumbers)
/// Inverts the bits of each active lane.
BELAY_REG_UNARY(Not, NOT, MaskMergeMode, kBitPatterns)

/// Computes the exponential. Subnormal operands and results become zero, unless `mode` keeps them.
BELAY_REG_UNARY(Exp, EXP, auto, kFloats)
/// Computes the square root, correctly rounded. Subnormal operands become zero, unless `mode` keeps them.
BELAY_REG_UNARY(Sqrt, SQRT, auto, kFloats)
/// These compute the natural logarithm (Ln and Log), and those to base 2 and 10. Subnormal operands become zero, unless
/// `mode` keeps them.
///@{
BELAY_REG_UNARY(Ln, LN, auto, kFloats)
BELAY_REG_UNARY(Log, LN, auto, kFloats)
BELAY_REG_UNARY(Log2, LOG2, auto, kFloats)
BELAY_REG_UNARY(Log10, LOG10, auto, kFloats)
///@}

/// Adds two registers in each active lane.
BELAY_REG_BINARY(Add, ADD, kReals | kComplex)
/// Computes srcReg0 - srcReg1 in each active lane.
BELAY_REG_BINARY(Sub, SUB, kReals | kComplex)
/// Multiplies two registers in each active lane.
BELAY_REG_BINARY(Mul, MUL, kWideIntegers | kAllFloats | kComplex)
/// Takes the larger value in each active lane.
BELAY_REG_BINARY(Max, MAX, kReals)
/// Takes the smaller value in each active lane.
BELAY_REG_BINARY(Min, MIN, kReals)
/// These combine the bits of two registers in each active lane.
///@{
BELAY_REG_BINARY(And, AND, kBitPatterns)
BELAY_REG_BINARY(Or, OR, kBitPatterns)
BELAY_REG_BINARY(Xor, XOR, kBitPatterns)
///@}
/// Copies srcReg0, and multiplies its negative lanes by those of srcReg1.
BELAY_REG_BINARY(Prelu, PRELU, kFloats)
/// Computes |srcReg0 - srcReg1| in each active lane.
BELAY_REG_BINARY(AbsSub, ABS_SUB, kSignedNumbers)
/// Computes dstReg += srcReg0 * srcReg1, rounded once.
BELAY_REG_BINARY(MulAddDst, MUL_ADD_DST, kWideIntegers | kAllFloats)
/// Computes dstReg = dstReg * srcReg0 + srcReg1, rounded once.
BELAY_REG_BINARY(MulDstAdd, MUL_DST_ADD, kAllFloats)

/// Adds the scalar to each active lane.
BELAY_REG_WITH_SCALAR(Adds, ADD, kReals | kComplex, scalarValue)
/// Multiplies each active lane by the scalar.
BELAY_REG_WITH_SCALAR(Muls, MUL, kWideIntegers | kAllFloats | kComplex, scalarValue)
/// Takes the larger of each active lane and the scalar.
BELAY_REG_WITH_SCALAR(Maxs, MAX, kReals, scalarValue)
/// Takes the smaller of each active lane and the scalar.
BELAY_REG_WITH_SCALAR(Mins, MIN, kReals, scalarValue)
/// Copies srcReg, and multiplies its negative lanes by the scalar.
BELAY_REG_WITH_SCALAR(LeakyRelu, PRELU, kFloats, scalarValue)
/// Computes dstReg += srcReg * scalarValue, rounded once.
BELAY_REG_WITH_SCALAR(Axpy, MUL_ADD_DST, kFloats | kLongs, scalarValue)

/// Shifts each active lane left, by one scalar (ShiftLefts) or by the lanes of srcReg1. A negative amount shifts right.
BELAY_REG_SHIFTS(ShiftLeft, SHIFT_LEFT)
/// Shifts each active lane right, by one scalar (ShiftRights) or by the lanes of srcReg1. A signed lane keeps its sign,
/// and a negative amount shifts left.
BELAY_REG_SHIFTS(ShiftRight, SHIFT_RIGHT)

#undef BELAY_REG_UNARY
#undef BELAY_REG_BINARY
#undef BELAY_REG_WITH_SCALAR
#undef BELAY_REG_SHIFTS

/// Computes srcReg0 / srcReg1 in each active lane. Every algorithm gives the correctly rounded quotient.
template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>
void Div(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Div, T, U, kWideIntegers | kFloats | kComplex);
  BELAY_REG_REQUIRE_ZEROING(Div, mode);
  constexpr uint8_t kKnownFlags = kFloats.Contains(kTypeOf<U>) ? 0xFF : BELAY_REG_MERGES;
  Compute<U>(BELAY_REG_DIV, FlagsOf(mode) & kKnownFlags, &dstReg, &srcReg0, &srcReg1, &mask);
}

/// The modulus of each complex number. The mask is that of srcReg.
template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S,
          typename V>
void Abs(S& dstReg, V& srcReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Abs, U, V, kComplex);
  BELAY_REG_REQUIRE(Abs, T, S, {belay::detail::kDataTypeOf<typename Element<V>::EleType>});
  BELAY_REG_REQUIRE_ZEROING(Abs, mode);
  S moduli;
  Compute<V>(BELAY_REG_MODULUS, 0, &moduli, &srcReg, nullptr, nullptr);
  MaskReg active = mask;
  if (!kIsPair<V>) belay_reg_compute(FormOf<uint8_t>(BELAY_MASK_PACK), &active, &mask, nullptr, nullptr);
  Compute<S>(BELAY_REG_MOVE, FlagsOf(mode), &dstReg, nullptr, &moduli, &active);
}

/// Stores the low and the high word of each product.
template <typename T = DefaultType, typename U>
void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Mull, T, U, kWords);
  belay_reg_compute_two(FormOf<Element<U>>(BELAY_REG_MUL), &dstReg0, FormOf<Element<U>>(BELAY_REG_MUL_HIGH), &dstReg1,
                        &srcReg0, &srcReg1, &mask);
}

/// A subtraction carries unless it borrows.
#define BELAY_REG_CARRYING(Name, subtracts)                                                           \
  template <typename T = DefaultType, typename U>                                                     \
  void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                       \
    BELAY_REG_REQUIRE(Name, T, U, belay::detail::reg::kWords);                                        \
    belay_reg_carry(subtracts, &carry, &dstReg, &srcReg0, &srcReg1, nullptr, &mask);                  \
  }                                                                                                   \
  template <typename T = DefaultType, typename U>                                                     \
  void Name##C(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& carrySrc, MaskReg& mask) { \
    BELAY_REG_REQUIRE(Name##C, T, U, belay::detail::reg::kWords);                                     \
    belay_reg_carry(subtracts, &carry, &dstReg, &srcReg0, &srcReg1, &carrySrc, &mask);                \
  }
/// Adds 32-bit lanes, and sets `carry` where the sum carries. AddC also adds the carry in `carrySrc`.
BELAY_REG_CARRYING(Add, false)
/// Subtracts 32-bit lanes, and sets `carry` where the difference does not borrow. SubC also takes an earlier
/// `carrySrc`.
BELAY_REG_CARRYING(Sub, true)
#undef BELAY_REG_CARRYING

/// Computes dstReg = exp(srcReg0 - srcReg1), in float. Of half sources, `layout` picks the even or the odd lanes.
template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void ExpSub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(ExpSub, T, S, {belay::detail::DataType::kFloat});
  BELAY_REG_REQUIRE(ExpSub, U, V, kFloats);
  BELAY_REG_REQUIRE_ZEROING(ExpSub, mode);
  if constexpr (std::is_same_v<Element<V>, half>) {
    belay_reg_exp_sub_of_halves(layout == RegLayout::ONE, FlagsOf(mode), &dstReg, &srcReg0, &srcReg1, &mask);
  } else {
    Compute<V>(BELAY_REG_EXP_SUB, FlagsOf(mode), &dstReg, &srcReg0, &srcReg1, &mask);
  }
}

/// Sets the first bit of each active lane for which the relation holds. Only NE holds for NaN.
template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Compare, T, U, kReals);
  Compute<U>(BELAY_REG_LT + static_cast<int>(mode), 0, &dst, &srcReg0, &srcReg1, &mask);
}

/// Sets the first bit of each active lane whose relation to the scalar holds. Only NE holds for NaN.
template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>
void Compares(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Compares, T, U, kReals);
  ComputeWithScalar<U>(BELAY_REG_LT + static_cast<int>(mode), 0, &dst, &srcReg, scalarValue, &mask);
}

}  // namespace AscendC::Reg
