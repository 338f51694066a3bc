// Register arithmetic on integers. It wraps.
#include <limits>

#include "runtime/execute/register_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/register_integers.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/register_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// What is the same for the signed and the unsigned type of a width.
template <typename U>
void AddWrappingKernels(RegisterKernels& kernels) {
  using Promoted = decltype(U{} + 0U);
  for (const DataType type : {kDataTypeOf<U>, kDataTypeOf<std::make_signed_t<U>>}) {
    AddLaneKernel<U, true>(kernels, BELAY_REG_ADD, [](U a, U b) { return a + b; }, type);
    AddLaneKernel<U>(kernels, BELAY_REG_SUB, [](U a, U b) { return a - b; }, type);
    AddLaneKernel<U, true>(kernels, BELAY_REG_MUL, [](Promoted a, Promoted b) { return a * b; }, type);
    AddLaneKernel<U, true>(kernels, BELAY_REG_MUL_ADD_DST, [](Promoted a, U b, U dst) { return a * b + dst; }, type);
    AddLaneKernel<U>(kernels, BELAY_REG_MUL_DST_ADD, [](Promoted a, U b, U dst) { return dst * a + b; }, type);
    AddLaneKernel<U>(kernels, BELAY_REG_NEG, [](U a) { return 0 - a; }, type);
  }
}

/// Division by zero gives all ones.
template <typename T>
HWY_INLINE T Quotient(T a, T b) {
  if constexpr (sizeof(T) == 8) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? static_cast<T>(0 - static_cast<uint64_t>(a)) : a / b;
  } else {
    // Exact, since the floating type has bits to spare. No host has a vector division of integers.
    using Real = std::conditional_t<sizeof(T) == 4, double, float>;
    const bool overflows = std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == static_cast<T>(-1);
    const Real quotient = static_cast<Real>(a) / static_cast<Real>(b == 0 || overflows ? T{1} : b);
    return b == 0 ? static_cast<T>(-1) : static_cast<T>(quotient);
  }
}

template <typename T, typename U = std::make_unsigned_t<T>>
HWY_INLINE T ShiftLeft(T a, std::type_identity_t<U> by) {
  return static_cast<T>(by < 8 * sizeof(T) ? static_cast<U>(a) << by : 0);
}

template <typename T>
HWY_INLINE T ShiftRight(T a, std::make_unsigned_t<T> by) {
  return static_cast<T>(by < 8 * sizeof(T) ? a >> by : std::is_signed_v<T> ? a >> (8 * sizeof(T) - 1) : 0);
}

template <typename T>
void AddKernelsOfInteger(RegisterKernels& kernels) {
  using U = std::make_unsigned_t<T>;
  AddLaneKernel<T, true>(kernels, BELAY_REG_MAX, [](T a, T b) { return a > b ? a : b; });
  AddLaneKernel<T, true>(kernels, BELAY_REG_MIN, [](T a, T b) { return a < b ? a : b; });
  AddLaneKernel<T>(kernels, BELAY_REG_DIV, [](T a, T b) { return Quotient(a, b); });
  using Amount = std::make_signed_t<T>;
  AddLaneKernel<T, true>(kernels, BELAY_REG_SHIFT_LEFT, [](T a, Amount by) {
    return by < 0 ? ShiftRight(a, 0 - static_cast<U>(by)) : ShiftLeft(a, by);
  });
  AddLaneKernel<T, true>(kernels, BELAY_REG_SHIFT_RIGHT, [](T a, Amount by) {
    return by < 0 ? ShiftLeft(a, 0 - static_cast<U>(by)) : ShiftRight(a, by);
  });
  if constexpr (std::is_signed_v<T>) {
    static constexpr auto kDistance = [](T a, T b) { return a < b ? static_cast<U>(b) - a : static_cast<U>(a) - b; };
    AddLaneKernel<T>(kernels, BELAY_REG_ABS, [](T a) { return kDistance(a, 0); });
    AddLaneKernel<T>(kernels, BELAY_REG_ABS_SUB, kDistance);
    AddLaneKernel<T>(kernels, BELAY_REG_RELU, [](T a) { return a > 0 ? a : 0; });
  }
  if constexpr (sizeof(T) <= 4) {
    static constexpr auto kClamp = [](int64_t exact) {
      return std::clamp<int64_t>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    };
    AddLaneKernel<T, true>(kernels, kSaturatingAdd, [](int64_t a, int64_t b) { return kClamp(a + b); });
    AddLaneKernel<T>(kernels, kSaturatingSub, [](int64_t a, int64_t b) { return kClamp(a - b); });
  }
  if constexpr (sizeof(T) == 4) {
    using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
    AddLaneKernel<T>(kernels, BELAY_REG_MUL_HIGH, [](Wide a, Wide b) { return a * b >> 32; });
  }
}

template <typename... Unsigned>
void AddKernelsOfWidths(RegisterKernels& kernels) {
  (AddWrappingKernels<Unsigned>(kernels), ...);
  (AddKernelsOfInteger<Unsigned>(kernels), ...);
  (AddKernelsOfInteger<std::make_signed_t<Unsigned>>(kernels), ...);
}

void AddIntegers(RegisterKernels& kernels) { AddKernelsOfWidths<uint8_t, uint16_t, uint32_t, uint64_t>(kernels); }

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(AddIntegers);
void AddIntegerKernels(RegisterKernels& kernels) { HWY_DYNAMIC_DISPATCH(AddIntegers)(kernels); }

}  // namespace belay::detail
#endif
