// Loads and stores each element type as the type that it is computed in. Included once per SIMD target.
#if defined(BELAY_EXECUTE_ELEMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_EXECUTE_ELEMENTS_INL_H
#undef BELAY_EXECUTE_ELEMENTS_INL_H
#else
#define BELAY_EXECUTE_ELEMENTS_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>
#include <utility>

#include "belay/isa/vector_registers.h"
#include "belay/numeric/data_type.h"
#include "belay/numeric/rounding.h"
#include "belay/numeric/visit_type.h"
#include "runtime/execute/map_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// 16-bit floats are computed in float and rounded once, which is exact for +, -, *, / and the square root.
template <typename T>
using Computed = std::conditional_t<std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>, float, T>;

template <typename T>
using TagFor = hn::CappedTag<Computed<T>, kKernelLanes>;

// Highway's conversions of half are right only where they are one instruction.
#if HWY_TARGET <= HWY_AVX2
inline constexpr bool kHasHalfConversions = true;
#else
inline constexpr bool kHasHalfConversions = false;
#endif

template <typename T, class D>
HWY_INLINE hn::Vec<D> LoadElements(D d, const std::byte* base, size_t index) {
  const T* from = reinterpret_cast<const T*>(base) + index;
  if constexpr (std::is_same_v<T, BFloat16>) {
    const auto bits = hn::LoadU(hn::Rebind<uint16_t, D>(), reinterpret_cast<const uint16_t*>(from));
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::Rebind<uint32_t, D>(), bits)));
  } else if constexpr (std::is_same_v<T, Half> && kHasHalfConversions) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<hwy::float16_t, D>(), reinterpret_cast<const hwy::float16_t*>(from)));
  } else if constexpr (std::is_same_v<T, Half>) {
    float wide[kKernelLanes];
    for (size_t i = 0; i < hn::Lanes(d); ++i) wide[i] = from[i];
    return hn::LoadU(d, wide);
  } else {
    return hn::LoadU(d, from);
  }
}

/// Rounds to nearest, ties to even.
template <typename T, class D>
HWY_INLINE void StoreElements(D d, hn::Vec<D> values, std::byte* base, size_t index) {
  T* to = reinterpret_cast<T*>(base) + index;
  if constexpr (std::is_same_v<T, BFloat16>) {
    const hn::Rebind<uint32_t, D> du;
    const hn::Rebind<uint16_t, D> narrow;
    const auto bits = hn::BitCast(du, values);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    const auto rounded = hn::Add(hn::Add(bits, hn::Set(du, 0x7FFF)), odd);
    const auto quiet_nan = hn::Or(bits, hn::Set(du, 0x400000));
    const auto high = hn::ShiftRight<16>(hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(values)), quiet_nan, rounded));
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(hn::Rebind<int32_t, D>(), high)), narrow,
               reinterpret_cast<uint16_t*>(to));
  } else if constexpr (std::is_same_v<T, Half> && kHasHalfConversions) {
    const hn::Rebind<hwy::float16_t, D> narrow;
    hn::StoreU(hn::DemoteTo(narrow, values), narrow, reinterpret_cast<hwy::float16_t*>(to));
  } else if constexpr (std::is_same_v<T, Half>) {
    float wide[kKernelLanes];
    hn::StoreU(values, d, wide);
    for (size_t i = 0; i < hn::Lanes(d); ++i) to[i] = static_cast<Half>(wide[i]);
  } else {
    hn::StoreU(values, d, to);
  }
}

template <typename T, class Op, size_t... kSource>
void ApplyToLanes(std::byte* dst, const Sources& sources, size_t count, const void* op) {
  const TagFor<T> d;
  const Op apply = *static_cast<const Op*>(op);
  [[maybe_unused]] const Sources from = sources;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    StoreElements<T>(d, apply(LoadElements<T>(d, from[kSource], i)...), dst, i);
  }
}

/// dst = op(sources...) on the active lanes, where every operand holds T and `op` takes and returns SIMD vectors.
template <typename T, class Op, class... Operands>
void Map(const Lanes& lanes, Saturation saturation, Op op, const Operand& dst, const Operands&... sources) {
  [&]<size_t... kSource>(std::index_sequence<kSource...>) {
    MapLanes(lanes, dst, kDataTypeOf<T>, saturation.floats, {TypedOperand{sources, kBitsOf<T>}...},
             &ApplyToLanes<T, Op, kSource...>, &op);
  }(std::index_sequence_for<Operands...>());
}

/// A vector like `model` that holds `value` in every lane.
template <class V, typename Value>
HWY_INLINE V Splat(V /*model*/, Value value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

/// Keeps NaN, and turns -0 into +0.
template <class V>
HWY_INLINE V Rectify(V x) {
  const V zero = Splat(x, 0);
  return hn::IfThenZeroElse(hn::Or(hn::Lt(x, zero), hn::Eq(x, zero)), x);
}

/// `op` with the subnormals of T among its operands and results taken as zero.
template <typename T, class Op>
auto Flushing(Op op) {
  return [op](auto... operands) {
    const auto flush = [](auto x) {
      const auto sign = hn::And(x, Splat(x, -0.0F));
      return hn::IfThenElse(hn::Lt(hn::Xor(x, sign), Splat(x, std::is_same_v<T, Half> ? 0x1p-14F : 0x1p-126F)), sign,
                            x);
    };
    return flush(op(flush(operands)...));
  };
}

/// What saturating mode makes of a result that is about to be stored as T.
template <typename T, class V>
HWY_INLINE V Saturated(V x) {
  if constexpr (std::is_same_v<T, Computed<T>>) {
    return x;
  } else {
    constexpr double kMax = FormatOf(kDataTypeOf<T>).max;
    return hn::IfThenZeroElse(hn::IsNaN(x), hn::Min(hn::Max(x, Splat(x, -kMax)), Splat(x, kMax)));
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
