// The element types that only dav-3510 computes with. Valid C11 and C++17.
#pragma once

#include "belay/chip/target_features.h"

#include <stdint.h>

#include "belay/language/builtins.h"

#ifdef __cplusplus
#include "belay/numeric/conversion.h"

namespace belay::detail {

/// A float of 8 or 4 bits. Tensors pack two of the latter to a byte, low nibble first; a scalar's value is its low one.
template <DataType kType>
struct SmallFloat {
  static constexpr DataType kBelayDataType = kType;

  SmallFloat() = default;
  template <typename Number,
            typename = std::enable_if_t<IsFloat(kDataTypeOf<Number>) || IsInteger(kDataTypeOf<Number>)>>
  constexpr SmallFloat(Number number) : storage(0) {
    constexpr Rounding kRounding = kType == DataType::kHiFloat8 ? Rounding::kNearestAway : Rounding::kNearestEven;
    if (IsInteger(kDataTypeOf<Number>) && number == Number{}) return;
    storage = static_cast<uint8_t>(BitsFor(static_cast<double>(number), kType, kRounding, Overflow::kPass));
  }
  operator float() const { return ValuesOf(kType)[storage]; }

  uint8_t storage;
};

struct Int4Pair {
  static constexpr DataType kBelayDataType = DataType::kInt4Pair;
  uint8_t storage;
};

}  // namespace belay::detail

namespace AscendC {

template <typename T>
struct Complex {
  static constexpr auto kBelayDataType = std::is_same_v<T, half>    ? belay::detail::DataType::kComplex32
                                         : std::is_same_v<T, float> ? belay::detail::DataType::kComplex64
                                                                    : belay::detail::DataType::kOther;
  using EleType = T;

  constexpr Complex() = default;
  constexpr Complex(T realPart, T imagPart) : real(realPart), imag(imagPart) {}
  template <typename U, typename = std::enable_if_t<std::is_constructible_v<T, U>>>
  constexpr Complex(U realPart) : real(static_cast<T>(realPart)) {}
  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real = 0, imag = 0;
};

}  // namespace AscendC

// Kernels for dav-2201 give these names meanings of their own.
#if !defined(__CCE__) || BELAY_HAS_COMPLEX_TYPES
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif
using int4x2_t = belay::detail::Int4Pair;
#define BELAY_SMALL_FLOAT(name, type) using name = belay::detail::SmallFloat<belay::detail::DataType::type>
#else
#define BELAY_SMALL_FLOAT(name, type) \
  typedef struct {                    \
    uint8_t storage;                  \
  } name
BELAY_SMALL_FLOAT(int4x2_t, kInt4Pair);
#endif

BELAY_SMALL_FLOAT(float8_e4m3_t, kFloat8E4M3);
BELAY_SMALL_FLOAT(float8_e5m2_t, kFloat8E5M2);
BELAY_SMALL_FLOAT(float8_e8m0_t, kFloat8E8M0);
BELAY_SMALL_FLOAT(hifloat8_t, kHiFloat8);
BELAY_SMALL_FLOAT(float4_e2m1x2_t, kFloat4E2M1);
BELAY_SMALL_FLOAT(float4_e1m2x2_t, kFloat4E1M2);
#undef BELAY_SMALL_FLOAT

typedef float8_e4m3_t fp8_e4m3fn_t;
typedef float8_e5m2_t fp8_e5m2_t;
typedef float8_e8m0_t fp8_e8m0_t;
typedef float4_e2m1x2_t fp4x2_e2m1_t;
typedef float4_e1m2x2_t fp4x2_e1m2_t;
