// numeric/rounding.h for vectors of float. Included once per SIMD target.
#if defined(BELAY_EXECUTE_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_EXECUTE_ROUNDING_INL_H
#undef BELAY_EXECUTE_ROUNDING_INL_H
#else
#define BELAY_EXECUTE_ROUNDING_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>

#include "belay/numeric/rounding.h"
#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// Highway's portable Round, Floor, Ceil and Trunc mishandle some large and some tiny values.
template <class V>
HWY_INLINE V RoundLanes(V x, Rounding rounding) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  const hn::DFromV<V> d;
  float lanes[kKernelLanes];
  hn::StoreU(x, d, lanes);
  for (size_t i = 0; i < hn::Lanes(d); ++i) lanes[i] = static_cast<float>(RoundToIntegral(lanes[i], rounding));
  return hn::LoadU(d, lanes);
#else
  if (rounding == Rounding::kNearestEven) return hn::Round(x);
  if (rounding == Rounding::kFloor) return hn::Floor(x);
  if (rounding == Rounding::kCeil) return hn::Ceil(x);
  const V inner = hn::Trunc(x);
  if (rounding == Rounding::kTruncate) return inner;
  const V outer = hn::Add(inner, hn::CopySign(Splat(x, 1), x));
  const V excess = hn::Abs(hn::Sub(x, inner));
  if (rounding == Rounding::kNearestAway) return hn::IfThenElse(hn::Ge(excess, Splat(x, 0.5)), outer, inner);
  const V half_inner = hn::Mul(inner, Splat(x, 0.5));
  return hn::IfThenElse(hn::And(hn::Gt(excess, Splat(x, 0)), hn::Eq(half_inner, hn::Trunc(half_inner))), outer, inner);
#endif
}

/// Rounds to values that the 16-bit float T holds exactly, or that overflow it.
template <typename T, class V>
HWY_INLINE V RoundLanesToFormat(V x, Rounding rounding) {
  constexpr FloatFormat kFormat = FormatOf(kDataTypeOf<T>);
  constexpr float kSteps = 1 << kFormat.fraction_bits;
  const V infinity = Splat(x, INFINITY);
  const V binade =
      hn::Min(hn::Max(hn::And(x, infinity), Splat(x, std::ldexp(1.0F, kFormat.min_exponent))), Splat(x, 0x1p127F));
  const V steps = RoundLanes(hn::Mul(hn::Div(x, binade), Splat(x, kSteps)), rounding);
  const V rounded = hn::Mul(hn::Mul(steps, Splat(x, 1 / kSteps)), binade);
  const bool inwards = rounding == Rounding::kTruncate || rounding == Rounding::kOdd;
  const V highest = inwards || rounding == Rounding::kFloor ? Splat(x, kFormat.max) : infinity;
  const V lowest = hn::Neg(inwards || rounding == Rounding::kCeil ? Splat(x, kFormat.max) : infinity);
  return hn::IfThenElse(hn::IsFinite(x), hn::Min(hn::Max(rounded, lowest), highest), x);
}

/// Rounds and clamps to an integer type of at most 32 bits. NaN gives 0.
template <typename T, class V>
HWY_INLINE auto RoundLanesToInteger(V x, Rounding rounding) {
  constexpr IntegerRange kRange = RangeOf(kDataTypeOf<T>);
  const hn::RebindToSigned<hn::DFromV<V>> di;
  const V rounded = hn::IfThenZeroElse(hn::IsNaN(x), RoundLanes(x, rounding));
  const V low = Splat(x, kRange.min), high = Splat(x, kRange.max);
  const auto in_range = hn::Lt(rounded, high);
  return hn::IfThenElse(hn::RebindMask(di, in_range),
                        hn::ConvertTo(di, hn::IfThenElseZero(in_range, hn::Max(rounded, low))),
                        hn::Set(di, static_cast<int32_t>(kRange.max)));
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
