// The 16-bit floats that host programs use to prepare data: plain structs, for any C++ compiler that has _Float16.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace belay::detail {

/// Computes in float, and rounds to nearest, ties to even. Two of the same type give that type; anything else, float.
template <class Self>
class HostFloat {
 public:
  friend Self operator-(Self x) { return -static_cast<float>(x); }

#define BELAY_HOST_FLOAT_OPERATOR(op)                                        \
  template <class T, std::enable_if_t<std::is_same_v<T, Self>, bool> = true> \
  T operator op(T other) const {                                             \
    return Value() op static_cast<float>(other);                             \
  }                                                                          \
  Self& operator op##=(float other) { return static_cast<Self&>(*this) = Value() op other; }

  BELAY_HOST_FLOAT_OPERATOR(+)
  BELAY_HOST_FLOAT_OPERATOR(-)
  BELAY_HOST_FLOAT_OPERATOR(*)
  BELAY_HOST_FLOAT_OPERATOR(/)
#undef BELAY_HOST_FLOAT_OPERATOR

 private:
  friend Self;
  HostFloat() = default;
  float Value() const { return static_cast<const Self&>(*this); }
};

template <class T>
using IfNumber = std::enable_if_t<std::is_convertible_v<T, float>, bool>;

}  // namespace belay::detail

namespace op {

struct fp16_t : belay::detail::HostFloat<fp16_t> {
  fp16_t() = default;
  /// As in the vendor's header, a uint16_t is taken as the bits.
  fp16_t(uint16_t bits) : val(bits) {}
  template <class T, belay::detail::IfNumber<T> = true>
  fp16_t(T number) {
    const auto rounded = static_cast<_Float16>(static_cast<float>(number));
    std::memcpy(&val, &rounded, sizeof(val));
  }

  operator float() const {
    _Float16 number;
    std::memcpy(&number, &val, sizeof(val));
    return number;
  }
  /// Gives the value as a float, exactly.
  float toFloat() const { return *this; }

  uint16_t val = 0;
};

struct bfloat16 : belay::detail::HostFloat<bfloat16> {
  struct from_bits_t {};
  /// Gives the tag that makes the constructor take its argument as bits.
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
  template <class T, belay::detail::IfNumber<T> = true>
  bfloat16(T number) {
    const auto wide = static_cast<float>(number);
    uint32_t bits;
    std::memcpy(&bits, &wide, sizeof(bits));
    const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
    value = static_cast<uint16_t>((is_nan ? bits | 0x400000 : bits + 0x7FFF + ((bits >> 16) & 1)) >> 16);
  }

  operator float() const {
    const uint32_t bits = uint32_t{value} << 16;
    float number;
    std::memcpy(&number, &bits, sizeof(number));
    return number;
  }

  uint16_t value = 0;
};

}  // namespace op
