// The rounding and the chip's constants that operators use on both sides, under the names that they know.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace belay::detail {
template <typename T>
using IfInteger = std::enable_if_t<std::is_integral_v<T>, T>;
}

namespace Ops::Base {

// A divisor of 0 leaves a quotient as it is, and makes an aligned value 0.

/// Divides as C++ does. A divisor of 0 gives `value`.
template <typename T>
constexpr belay::detail::IfInteger<T> FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

/// Divides and rounds up. A divisor of 0 gives `value`.
template <typename T>
constexpr belay::detail::IfInteger<T> CeilDiv(T value, T divisor) {
  const bool rounds_up = divisor != 0 && value % divisor != 0 && (value > 0) == (divisor > 0);
  return FloorDiv(value, divisor) + (rounds_up ? 1 : 0);
}

/// Rounds towards zero to a multiple of `unit`. A unit of 0 gives 0.
template <typename T>
constexpr belay::detail::IfInteger<T> FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

/// Rounds up to a multiple of `unit`, and saturates. A unit of 0 gives 0.
template <typename T>
constexpr belay::detail::IfInteger<T> CeilAlign(T value, T unit) {
  T aligned = 0;
  return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

/// These give the bytes in a block of UB, and in a vector register. Host code passes its context, and kernels pass
/// nothing.
///@{
constexpr uint32_t GetUbBlockSize(const void* /*context*/ = nullptr) { return 32; }
constexpr uint32_t GetVRegSize(const void* /*context*/ = nullptr) { return 256; }
///@}

}  // namespace Ops::Base
