// What the intrinsics share. They are templates, which cost a compile almost nothing until they are used.
#pragma once

#include "belay/c_api/detail/compiler_types.h"
#include "belay/c_api/detail/intrinsic_strides.h"

namespace belay::detail {

template <typename T>
inline constexpr belay_type kTypeCode = std::is_void_v<T> ? BELAY_int4b_t : static_cast<belay_type>(kDataTypeOf<T>);

template <typename T>
struct Undeduced {
  using Type = T;
};

/// To an intrinsic, a null pointer is offset 0.
inline void* Located(const volatile void* pointer) {
  return pointer != nullptr ? const_cast<void*>(pointer) : reinterpret_cast<void*>(belay_on_chip_address(0));
}

}  // namespace belay::detail

#define BELAY_AT belay::detail::Located
#define BELAY_TYPE_OF(T) belay::detail::kTypeCode<T>
#define BELAY_LIKE(T) typename belay::detail::Undeduced<T>::Type
