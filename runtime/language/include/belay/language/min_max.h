// The min and max that the vendor's compiler has built in. Their operands may differ in type.
#pragma once

#include <type_traits>

namespace belay::detail {

template <typename T, typename U, typename Common = std::common_type_t<T, U>>
constexpr Common LesserOf(const T& lhs, const U& rhs) {
  return static_cast<Common>(lhs) < static_cast<Common>(rhs) ? static_cast<Common>(lhs) : static_cast<Common>(rhs);
}

template <typename T, typename U, typename Common = std::common_type_t<T, U>>
constexpr Common GreaterOf(const T& lhs, const U& rhs) {
  return static_cast<Common>(lhs) > static_cast<Common>(rhs) ? static_cast<Common>(lhs) : static_cast<Common>(rhs);
}

}  // namespace belay::detail

/// These give the smaller and the larger of two scalars. The empty packs make them the last choice, after the standard
/// library's functions and the program's own.
///@{
template <typename T, typename U, typename... None, std::enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr auto min(const T& lhs, const U& rhs, None...) {
  return belay::detail::LesserOf(lhs, rhs);
}

template <typename T, typename U, typename... None, std::enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr auto max(const T& lhs, const U& rhs, None...) {
  return belay::detail::GreaterOf(lhs, rhs);
}
///@}
