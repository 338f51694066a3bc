// SIMT's float and integer math library, on top of the C library's.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "belay/c_api/simt/detail/functions.h"

/// Makes an overload win over the C library's function of the same name, if it has one. Host code calls it too.
#define BELAY_SIMT_PREFERRED __attribute__((enable_if(true, "")))

#define BELAY_SIMT_FUNCTION(Name, name) \
  inline float name##f(float x) BELAY_SIMT_PREFERRED { return belay::detail::simt::Name(x); }
BELAY_SIMT_FLUSHING_FUNCTIONS(BELAY_SIMT_FUNCTION)
BELAY_SIMT_WIDE_FUNCTIONS(BELAY_SIMT_FUNCTION)
BELAY_SIMT_OWN_FUNCTIONS(BELAY_SIMT_FUNCTION)
#undef BELAY_SIMT_FUNCTION

/// Raises x to the power y. It takes subnormal numbers as zero.
inline float powf(float x, float y) BELAY_SIMT_PREFERRED { return belay::detail::simt::Pow(x, y); }
/// Gives the angle of the point (x, y), in radians.
inline float atan2f(float y, float x) BELAY_SIMT_PREFERRED { return belay::detail::simt::Atan2(y, x); }
/// These are the Bessel functions of order n, of the first and of the second kind.
///@{
inline float jnf(int n, float x) BELAY_SIMT_PREFERRED { return belay::detail::simt::Jn(n, x); }
inline float ynf(int n, float x) BELAY_SIMT_PREFERRED { return belay::detail::simt::Yn(n, x); }
///@}
/// These give the larger and the smaller of two floats.
///@{
inline float fmaxf(float x, float y) BELAY_SIMT_PREFERRED { return belay::detail::simt::Max(x, y); }
inline float fminf(float x, float y) BELAY_SIMT_PREFERRED { return belay::detail::simt::Min(x, y); }
///@}
/// Splits x into a fraction from 0.5 to 1, which it returns, and a power of two.
inline float frexpf(float x, int* exponent) BELAY_SIMT_PREFERRED { return belay::detail::simt::Frexp(x, exponent); }
/// Returns the fractional part of x, and stores its whole part.
inline float modff(float x, float* whole) BELAY_SIMT_PREFERRED { return belay::detail::simt::Modf(x, whole); }
/// Gives x less the nearest multiple of y, and stores the low bits of the quotient.
inline float remquof(float x, float y, int* quo) BELAY_SIMT_PREFERRED { return belay::detail::simt::RemQuo(x, y, quo); }
/// Stores the sine and the cosine of x, which is in radians.
inline void sincosf(float x, float* s, float* c) BELAY_SIMT_PREFERRED { *s = sinf(x), *c = cosf(x); }
/// Stores the sine and the cosine of pi times x.
inline void sincospif(float x, float* s, float* c) { *s = sinpif(x), *c = cospif(x); }

#define BELAY_SIMT_TO_INTEGER(name, T, rounding)                                  \
  inline T name(float x) BELAY_SIMT_PREFERRED {                                   \
    return belay::detail::simt::Convert<T>(x, belay::detail::Rounding::rounding); \
  }
/// These round to an integer: the first two with ties to even, and the others with ties away from zero. They saturate,
/// and give 0 for NaN.
///@{
BELAY_SIMT_TO_INTEGER(lrintf, long, kNearestEven)
BELAY_SIMT_TO_INTEGER(llrintf, long long, kNearestEven)
BELAY_SIMT_TO_INTEGER(lroundf, long, kNearestAway)
BELAY_SIMT_TO_INTEGER(llroundf, long long, kNearestAway)
///@}
#undef BELAY_SIMT_TO_INTEGER

/// These give the length of a vector of 2, 3, 4 or n parts. Those that start with r give its reciprocal.
///@{
inline float normf(int n, const float* a) { return static_cast<float>(belay::detail::simt::Length(n, a)); }
inline float rnormf(int n, const float* a) { return static_cast<float>(1 / belay::detail::simt::Length(n, a)); }
inline float rhypotf(float x, float y) { return static_cast<float>(1 / belay::detail::simt::LengthOf(x, y)); }
inline float norm3df(float a, float b, float c) { return static_cast<float>(belay::detail::simt::LengthOf(a, b, c)); }
inline float rnorm3df(float a, float b, float c) {
  return static_cast<float>(1 / belay::detail::simt::LengthOf(a, b, c));
}
inline float norm4df(float a, float b, float c, float d) {
  return static_cast<float>(belay::detail::simt::LengthOf(a, b, c, d));
}
inline float rnorm4df(float a, float b, float c, float d) {
  return static_cast<float>(1 / belay::detail::simt::LengthOf(a, b, c, d));
}
///@}

/// Both compute x / y, and take subnormal numbers as zero.
///@{
inline float fdividef(float x, float y) { return belay::detail::simt::Divide(x, y); }
inline float __fdividef(float x, float y) { return belay::detail::simt::Divide(x, y); }
///@}
/// Clamps to the range from 0 to 1. NaN gives 0.
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

#define BELAY_SIMT_EXTREMES(prefix, T)                        \
  constexpr T prefix##max(T x, T y) { return x < y ? y : x; } \
  constexpr T prefix##min(T x, T y) { return y < x ? y : x; }
#define BELAY_SIMT_EXTREMES_OF_WIDTH(T) BELAY_SIMT_EXTREMES(, T) BELAY_SIMT_EXTREMES(, unsigned T)
/// These give the larger and the smaller of two integers of one type.
///@{
BELAY_SIMT_EXTREMES_OF_WIDTH(char)
BELAY_SIMT_EXTREMES_OF_WIDTH(short)
BELAY_SIMT_EXTREMES_OF_WIDTH(int)
BELAY_SIMT_EXTREMES_OF_WIDTH(long)
BELAY_SIMT_EXTREMES_OF_WIDTH(long long)
BELAY_SIMT_EXTREMES(u, unsigned)
BELAY_SIMT_EXTREMES(ll, long long)
BELAY_SIMT_EXTREMES(ull, unsigned long long)
///@}
#undef BELAY_SIMT_EXTREMES_OF_WIDTH
#undef BELAY_SIMT_EXTREMES

// The compiler provides the same for floats.
#define BELAY_SIMT_FLOAT_EXTREMES(T)                                                \
  inline T max(T x, T y) { return static_cast<T>(belay::detail::simt::Max(x, y)); } \
  inline T min(T x, T y) { return static_cast<T>(belay::detail::simt::Min(x, y)); }
BELAY_SIMT_FLOAT_EXTREMES(float)
BELAY_SIMT_FLOAT_EXTREMES(belay::detail::Half)
BELAY_SIMT_FLOAT_EXTREMES(belay::detail::BFloat16)
#undef BELAY_SIMT_FLOAT_EXTREMES
