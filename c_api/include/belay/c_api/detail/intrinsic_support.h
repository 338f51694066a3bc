// What the intrinsics share. They are templates, which cost a compile almost nothing until they are used.
#pragma once

#include "belay/c_api/detail/intrinsic_strides.h"
#include "belay/c_api/detail/intrinsic_types.h"

namespace belay::detail {

template <typename T>
inline constexpr belay_type kTypeCode = std::is_void_v<T> ? BELAY_int4b_t : static_cast<belay_type>(kDataTypeOf<T>);

template <typename T>
struct Undeduced {
  using Type = T;
};

/// A mode of an intrinsic. The vendor's compiler takes any number for it, and a value of any enumeration.
struct AnyMode {
  template <typename T>
  constexpr AnyMode(T mode) : number(static_cast<uint8_t>(mode)) {}
  constexpr operator uint8_t() const { return number; }

  uint8_t number;
};

/// To an intrinsic, a null pointer is offset 0.
inline void* Located(const volatile void* pointer) {
  return pointer != nullptr ? const_cast<void*>(pointer) : reinterpret_cast<void*>(belay_on_chip_address(0));
}

/// The bits from `first` on, of a word into which an intrinsic's parameters are packed.
constexpr uint32_t FieldOf(uint64_t word, int first, int bits) {
  return static_cast<uint32_t>(word >> first & ((uint64_t{1} << bits) - 1));
}

}  // namespace belay::detail

#define BELAY_AT belay::detail::Located
#define BELAY_MODE belay::detail::AnyMode
#define BELAY_FIELD belay::detail::FieldOf
#define BELAY_TYPE_OF(T) belay::detail::kTypeCode<T>
#define BELAY_LIKE(T) typename belay::detail::Undeduced<T>::Type
