// AscendC::Std is a subset of the standard library for kernels. On a CPU it is the standard library.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "belay/numeric/data_type.h"

namespace AscendC::Std {

using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::decay, std::decay_t, std::enable_if, std::enable_if_t, std::void_t;
using std::declval, std::forward, std::move;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;

using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v;
using std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_function, std::is_function_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_same, std::is_same_v, std::is_union, std::is_union_v, std::is_void, std::is_void_v;

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_extent, std::remove_extent_t, std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T, T... values>
using IntegerSequence = integer_sequence<T, values...>;
template <typename T, T count>
using MakeIntegerSequence = make_integer_sequence<T, count>;

template <typename T, typename U>
using IsSame = is_same<T, U>;

template <typename T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <typename T>
using remove_cvref_t = typename remove_cvref<T>::type;

/// Unlike the standard trait, this counts half and bfloat16_t.
template <typename T>
inline constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, belay::detail::Half> ||
    is_same_v<remove_cv_t<T>, belay::detail::BFloat16>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <typename T, typename... Candidates>
inline constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);
template <typename T, typename... Candidates>
struct is_one_of : bool_constant<is_one_of_v<T, Candidates...>> {};

}  // namespace AscendC::Std

namespace AscendC {

// Older spellings.
using TrueType = std::true_type;
using FalseType = std::false_type;
template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename IfTrue, typename IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {};

/// Says whether T is one of the candidates.
template <typename T, typename... Candidates>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Candidates...>;
}

/// Says whether T has one of these sizes, in bytes.
template <typename T, size_t... sizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == sizes) || ...);
}

template <typename T>
struct SizeOfBits : std::integral_constant<uint32_t, belay::detail::kBitsOf<T>> {};

}  // namespace AscendC
