// Computing with register tensors. The first tensor's mask chooses the lanes, the others become 0, and the result keeps
// that mask.
#pragma once

#include "belay/basic_api/tensor_api/snake_case/registers.h"

namespace belay::detail::te {

/// Calls `compute` with the registers of the result and of the sources, and then the mask.
template <typename Result, typename Compute, typename T, typename... Others>
asc::te::experimental::reg_tensor<Result> Computed(Compute compute, const asc::te::experimental::reg_tensor<T>& first,
                                                   const Others&... others) {
  asc::te::experimental::reg_tensor<Result> result(first.mask);
  compute(RegisterOf(result), RegisterOf(first), RegisterOf(others)..., MaskOf(first));
  return result;
}

/// A scalar in every lane, with the mask of `partner`.
template <typename T>
asc::te::experimental::reg_tensor<T> SplatBeside(const asc::te::experimental::reg_tensor<T>& partner, const T& value) {
  asc::te::experimental::reg_tensor<T> result(partner.mask);
  AscendC::Reg::Duplicate(RegisterOf(result), value);
  return result;
}

}  // namespace belay::detail::te

/// The body of a call that is one call of AscendC::Reg, which may have template arguments.
#define BELAY_COMPUTED(Result, Call, ...) \
  return belay::detail::te::Computed<Result>([&](auto&... operands) { AscendC::Reg::Call(operands...); }, __VA_ARGS__)
#define BELAY_WITH(Name, ...) Name<AscendC::Reg::DefaultType, __VA_ARGS__>

namespace asc::te::experimental {

#define BELAY_OF_ONE(name, Name)                 \
  template <typename T>                          \
  reg_tensor<T> name(const reg_tensor<T>& src) { \
    BELAY_COMPUTED(T, Name, src);                \
  }
#define BELAY_OF_TWO(name, Name)                                             \
  template <typename T>                                                      \
  reg_tensor<T> name(const reg_tensor<T>& src0, const reg_tensor<T>& src1) { \
    BELAY_COMPUTED(T, Name, src0, src1);                                     \
  }
#define BELAY_OR_WITH_SCALAR(name, Name)                           \
  BELAY_OF_TWO(name, Name)                                         \
  template <typename T>                                            \
  reg_tensor<T> name(const reg_tensor<T>& src, const T& scalar) {  \
    return name(src, belay::detail::te::SplatBeside(src, scalar)); \
  }                                                                \
  template <typename T>                                            \
  reg_tensor<T> name(const T& scalar, const reg_tensor<T>& src) {  \
    return name(belay::detail::te::SplatBeside(src, scalar), src); \
  }
#define BELAY_COMPARISON(symbol, MODE)                                                     \
  template <typename T>                                                                    \
  reg_tensor<bool> operator symbol(const reg_tensor<T>& src0, const reg_tensor<T>& src1) { \
    BELAY_COMPUTED(bool, BELAY_WITH(Compare, AscendC::CMPMODE::MODE), src0, src1);         \
  }                                                                                        \
  template <typename T>                                                                    \
  reg_tensor<bool> operator symbol(const reg_tensor<T>& src, const T & scalar) {           \
    return src symbol belay::detail::te::SplatBeside(src, scalar);                         \
  }
#define BELAY_SHIFT(symbol, Name)                                                  \
  template <typename T, typename Count>                                            \
  reg_tensor<T> operator symbol(const reg_tensor<T>& src, const Count & count) {   \
    if constexpr (is_reg_tensor_v<Count>) {                                        \
      BELAY_COMPUTED(T, Name, src, count);                                         \
    } else {                                                                       \
      return belay::detail::te::Computed<T>(                                       \
          [&](auto& dst, auto& values, auto& mask) {                               \
            AscendC::Reg::Name##s(dst, values, static_cast<int16_t>(count), mask); \
          },                                                                       \
          src);                                                                    \
    }                                                                              \
  }
#define BELAY_CARRYING(name, Name)                                                                                   \
  template <typename T, typename... Carry>                                                                           \
  reg_pair<T, bool> name(const reg_tensor<T>& src0, const reg_tensor<T>& src1, const Carry&... carry_src) {          \
    using namespace belay::detail::te;                                                                               \
    reg_pair<T, bool> pair = {src0.mask, src0.mask};                                                                 \
    if constexpr (sizeof...(Carry) == 0) {                                                                           \
      AscendC::Reg::Name(pair.second.reg, RegisterOf(pair.first), RegisterOf(src0), RegisterOf(src1), MaskOf(src0)); \
    } else {                                                                                                         \
      AscendC::Reg::Name##C(pair.second.reg, RegisterOf(pair.first), RegisterOf(src0), RegisterOf(src1),             \
                            RegisterOf(carry_src)..., MaskOf(src0));                                                 \
    }                                                                                                                \
    return pair;                                                                                                     \
  }
/// Masks need the type of their lanes as a template argument.
#define BELAY_SHUFFLE(name, Name)                                                                            \
  template <typename T>                                                                                      \
  reg_pair<T> name(const reg_tensor<T>& src0, const reg_tensor<T>& src1) {                                   \
    using namespace belay::detail::te;                                                                       \
    reg_pair<T> pair = {EveryLane(), EveryLane()};                                                           \
    AscendC::Reg::Name(RegisterOf(pair.first), RegisterOf(pair.second), RegisterOf(src0), RegisterOf(src1)); \
    return pair;                                                                                             \
  }                                                                                                          \
  template <typename Lane>                                                                                   \
  reg_pair<bool> name(reg_tensor<bool> src0, reg_tensor<bool> src1) {                                        \
    reg_pair<bool> pair = {belay::detail::te::EveryLane(), belay::detail::te::EveryLane()};                  \
    AscendC::Reg::Name<Lane>(pair.first.reg, pair.second.reg, src0.reg, src1.reg);                           \
    return pair;                                                                                             \
  }

/// Each applies the function of its name to every active lane. `ln` and `log` are both the natural logarithm.
///@{
BELAY_OF_ONE(abs, Abs)
BELAY_OF_ONE(neg, Neg)
BELAY_OF_ONE(relu, Relu)
BELAY_OF_ONE(exp, Exp)
BELAY_OF_ONE(sqrt, Sqrt)
BELAY_OF_ONE(ln, Ln)
BELAY_OF_ONE(log, Ln)
BELAY_OF_ONE(log2, Log2)
BELAY_OF_ONE(log10, Log10)
///@}
BELAY_OF_ONE(operator!, Not)
BELAY_OF_TWO(operator/, Div)
BELAY_OF_TWO(operator|, Or)
/// Copies src0, and multiplies its negative lanes by those of src1.
BELAY_OF_TWO(prelu, Prelu)
/// Computes |src0 - src1|.
BELAY_OF_TWO(abs_diff, AbsSub)
BELAY_OR_WITH_SCALAR(operator+, Add)
BELAY_OR_WITH_SCALAR(operator-, Sub)
BELAY_OR_WITH_SCALAR(operator*, Mul)
BELAY_OR_WITH_SCALAR(operator&, And)
BELAY_OR_WITH_SCALAR(operator^, Xor)
/// These take the larger and the smaller value in each lane. Either source may be a scalar.
///@{
BELAY_OR_WITH_SCALAR(max, Max)
BELAY_OR_WITH_SCALAR(min, Min)
///@}
BELAY_COMPARISON(==, EQ)
BELAY_COMPARISON(!=, NE)
BELAY_COMPARISON(<, LT)
BELAY_COMPARISON(<=, LE)
BELAY_COMPARISON(>, GT)
BELAY_COMPARISON(>=, GE)
BELAY_SHIFT(<<, ShiftLeft)
BELAY_SHIFT(>>, ShiftRight)
/// These add and subtract 32-bit lanes, and give the result and the carries. They may take earlier carries too.
///@{
BELAY_CARRYING(add_carry, Add)
BELAY_CARRYING(sub_carry, Sub)
///@}
/// Takes lanes from src0 and src1 in turn, to fill a pair of registers.
BELAY_SHUFFLE(interleave, Interleave)
/// Gives the even lanes of src0 and src1, and then the odd ones.
BELAY_SHUFFLE(deinterleave, DeInterleave)

#undef BELAY_OF_ONE
#undef BELAY_OF_TWO
#undef BELAY_OR_WITH_SCALAR
#undef BELAY_COMPARISON
#undef BELAY_SHIFT
#undef BELAY_CARRYING
#undef BELAY_SHUFFLE

/// Copies src, and multiplies its negative lanes by `slope`.
template <typename T>
reg_tensor<T> leaky_relu(const reg_tensor<T>& src, const T& slope) {
  return prelu(src, belay::detail::te::SplatBeside(src, slope));
}

/// Gives the low and the high halves of the products.
template <typename T>
reg_pair<T> mull(const reg_tensor<T>& src0, const reg_tensor<T>& src1) {
  using namespace belay::detail::te;
  reg_pair<T> pair = {src0.mask, src0.mask};
  AscendC::Reg::Mull(RegisterOf(pair.first), RegisterOf(pair.second), RegisterOf(src0), RegisterOf(src1), MaskOf(src0));
  return pair;
}

/// Computes src0 * src1 + src2.
template <typename T>
reg_tensor<T> fma(const reg_tensor<T>& src0, const reg_tensor<T>& src1, const reg_tensor<T>& src2) {
  using namespace belay::detail::te;
  reg_tensor<T> result = src0;
  AscendC::Reg::MulDstAdd(RegisterOf(result), RegisterOf(src1), RegisterOf(src2), result.mask);
  return result;
}

/// Computes dst + src * scalar.
template <typename T, typename Scalar>
reg_tensor<T> axpy(const reg_tensor<T>& dst, const reg_tensor<T>& src, const Scalar& scalar) {
  using namespace belay::detail::te;
  reg_tensor<T> result = dst;
  AscendC::Reg::Axpy(RegisterOf(result), RegisterOf(src), scalar, result.mask);
  return result;
}

/// Computes exp(src0 - src1), in float.
template <typename T>
reg_tensor<float> exp_diff(const reg_tensor<T>& src0, const reg_tensor<T>& src1) {
  BELAY_COMPUTED(float, ExpSub, src0, src1);
}

/// Takes each lane from src0 where the condition holds, and from src1 elsewhere.
template <typename T>
reg_tensor<T> select(const reg_tensor<bool>& condition, const reg_tensor<T>& src0, const reg_tensor<T>& src1) {
  using namespace belay::detail::te;
  reg_tensor<T> result(src0.mask);
  AscendC::Reg::Select(RegisterOf(result), RegisterOf(src0), RegisterOf(src1), RegisterOf(condition));
  return result;
}

/// Makes a register with `value` in every lane of the mask.
template <size_t kRegisters = 1, typename T>
reg_tensor<T> fill(const T& value, const reg_tensor<bool>& mask = all_mask<T>()) {
  static_assert(kRegisters == 1, "fill makes one register");
  reg_tensor<T> result(mask.reg);
  AscendC::Reg::Duplicate(belay::detail::te::RegisterOf(result), value, result.mask);
  return result;
}

enum class reduce_scope : uint8_t { element, datablock, pair };

#define BELAY_REDUCE(Result, KIND)                                                   \
  if constexpr (kScope == reduce_scope::element) {                                   \
    BELAY_COMPUTED(Result, Reduce<AscendC::ReduceType::KIND>, src);                  \
  } else {                                                                           \
    static_assert(kScope == reduce_scope::datablock, "only a sum reduces by pairs"); \
    BELAY_COMPUTED(Result, ReduceDataBlock<AscendC::ReduceType::KIND>, src);         \
  }

/// Sums the active lanes of the whole register, of each 32-byte block, or of each pair. The results come first.
template <reduce_scope kScope = reduce_scope::element, typename Result, typename T>
reg_tensor<Result> reduce_sum(const reg_tensor<T>& src) {
  if constexpr (kScope == reduce_scope::pair) {
    BELAY_COMPUTED(Result, PairReduceElem, src);
  } else {
    BELAY_REDUCE(Result, SUM)
  }
}

/// These give the largest and the smallest active lane of the whole register, or of each 32-byte block.
///@{
template <reduce_scope kScope = reduce_scope::element, typename T>
reg_tensor<T> reduce_max(const reg_tensor<T>& src) {
  BELAY_REDUCE(T, MAX)
}

template <reduce_scope kScope = reduce_scope::element, typename T>
reg_tensor<T> reduce_min(const reg_tensor<T>& src) {
  BELAY_REDUCE(T, MIN)
}
///@}

#undef BELAY_REDUCE

enum class cast_layout { unknown = -1, zero, one, two, three };
enum class cast_round_mode { unknown = -1, rint, round, floor, ceil, trunc };
enum class cast_sat_mode { unknown = -1, not_sat, sat };

struct cast_options {
  cast_layout layout = cast_layout::zero;
  cast_round_mode round = cast_round_mode::rint;
  cast_sat_mode sat = cast_sat_mode::not_sat;
};

}  // namespace asc::te::experimental

namespace belay::detail::te {

inline constexpr asc::te::experimental::cast_options kDefaultCastOptions;

constexpr AscendC::RoundMode RoundModeOf(asc::te::experimental::cast_round_mode mode) {
  using Mode = AscendC::RoundMode;
  constexpr Mode kModes[] = {Mode::UNKNOWN,    Mode::CAST_RINT, Mode::CAST_ROUND,
                             Mode::CAST_FLOOR, Mode::CAST_CEIL, Mode::CAST_TRUNC};
  return kModes[static_cast<int>(mode) + 1];
}

template <const asc::te::experimental::cast_options& kOptions>
inline constexpr AscendC::Reg::CastTrait kCastTraitOf = {
    static_cast<AscendC::Reg::RegLayout>(kOptions.layout), static_cast<AscendC::Reg::SatMode>(kOptions.sat),
    AscendC::Reg::MaskMergeMode::ZEROING, RoundModeOf(kOptions.round)};

}  // namespace belay::detail::te

namespace asc::te::experimental {

/// Converts each active lane, with the layout, the rounding and the saturation that the options give.
template <typename Result, const cast_options& kOptions = belay::detail::te::kDefaultCastOptions, typename T>
reg_tensor<Result> cast(const reg_tensor<T>& src) {
  BELAY_COMPUTED(Result, BELAY_WITH(Cast, AscendC::Reg::DefaultType, belay::detail::te::kCastTraitOf<kOptions>), src);
}

/// Rounds to a whole number of the same type.
template <cast_round_mode kMode = cast_round_mode::trunc, typename T>
reg_tensor<T> trunc(const reg_tensor<T>& src) {
  BELAY_COMPUTED(T, BELAY_WITH(Truncate, belay::detail::te::RoundModeOf(kMode)), src);
}

}  // namespace asc::te::experimental

#undef BELAY_COMPUTED
#undef BELAY_WITH
