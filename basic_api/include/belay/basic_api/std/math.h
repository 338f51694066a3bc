// Scalar mathematics: that of AscendC::Std, and what the vendor's compiler has built in.
#pragma once

#include <stdlib.h>

#include "belay/basic_api/std/type_traits.h"
#include "belay/language/min_max.h"

namespace AscendC::Std {

/// Gives the smaller of two scalars.
template <typename T, typename U>
constexpr auto min(const T& src0, const U& src1) {
  return belay::detail::LesserOf(src0, src1);
}

/// Gives the larger of two scalars.
template <typename T, typename U>
constexpr auto max(const T& src0, const U& src1) {
  return belay::detail::GreaterOf(src0, src1);
}

/// Divides and rounds up. A divisor of 0 gives 0.
template <typename T, typename U>
constexpr auto ceil_division(const T& num1, const U& num2) {
  using Common = decltype(num1 / num2);
  return num2 == 0 ? Common{0} : static_cast<Common>(num1 / num2 + (num1 % num2 > 0 ? 1 : 0));
}

/// Rounds `num1` up to a multiple of `num2`.
template <typename T, typename U>
constexpr auto ceil_align(const T& num1, const U& num2) {
  return ceil_division(num1, num2) * num2;
}

/// Gives the square root of a scalar, in its own type.
template <typename T>
T sqrt(T src) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(src)));
}

/// Gives the absolute value of a scalar.
template <typename T>
T abs(T src) {
  return src < T{} ? static_cast<T>(-src) : static_cast<T>(src + T{});
}

}  // namespace AscendC::Std

/// Gives the square root of a scalar, with no need of <cmath>.
extern "C" double sqrt(double) noexcept;

template <typename T, typename... None,
          std::enable_if_t<AscendC::Std::is_floating_point_v<T> && sizeof...(None) == 0, int> = 0>
T sqrt(T value, None...) {
  return AscendC::Std::sqrt(value);
}
