#pragma once

#include <tuple>

#include "belay/basic_api/std/type_traits.h"

namespace AscendC::Std {

using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;

template <typename T>
struct is_tuple : false_type {};
template <typename... Elements>
struct is_tuple<tuple<Elements...>> : true_type {};
template <typename T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

}  // namespace AscendC::Std
