// The chip's maximum and minimum, which the hosts' own instructions do not agree on. Included once per SIMD target.
#if defined(BELAY_EXECUTE_EXTREMES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_EXECUTE_EXTREMES_INL_H
#undef BELAY_EXECUTE_EXTREMES_INL_H
#else
#define BELAY_EXECUTE_EXTREMES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A NaN wins, and +0 is above -0.
template <class V>
HWY_INLINE V Maximum(V a, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    const V larger = hn::And(hn::Max(a, b), hn::Max(b, a));
    return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::Add(a, b), larger);
  } else {
    return hn::Max(a, b);
  }
}

/// A NaN wins, and -0 is below +0.
template <class V>
HWY_INLINE V Minimum(V a, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    const V smaller = hn::Or(hn::Min(a, b), hn::Min(b, a));
    return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::Add(a, b), smaller);
  } else {
    return hn::Min(a, b);
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
