// The float functions behind both spellings of SIMT's math library.
#pragma once

#include "belay/chip/target_features.h"
#include "belay/core/core_state.h"
#include "belay/export.h"
#include "belay/numeric/conversion.h"

/// Those of one argument for which the C library's own float function serves: it is within 1 ulp.
#define BELAY_SIMT_C_FUNCTIONS(X)                            \
  /** Gives the natural logarithm. */                        \
  X(Log, log)                                                \
  /** Gives the logarithm to base 2. */                      \
  X(Log2, log2)                                              \
  /** Gives the sine of radians. */                          \
  X(Sin, sin)                                                \
  /** Gives the cosine of radians. */                        \
  X(Cos, cos)                                                \
  /** Gives the binary exponent, as a float. */              \
  X(Logb, logb)                                              \
  /** Rounds to a whole number, with ties away from zero. */ \
  X(Round, round)                                            \
  /** Rounds to a whole number, with ties to even. */        \
  X(Rint, rint)                                              \
  /** Rounds to a whole number, with ties to even. */        \
  X(NearbyInt, nearbyint)                                    \
  /** Rounds down to a whole number. */                      \
  X(Floor, floor)                                            \
  /** Rounds up to a whole number. */                        \
  X(Ceil, ceil)                                              \
  /** Rounds towards zero to a whole number. */              \
  X(Trunc, trunc)

/// Those that take subnormal arguments and results as zero.
#define BELAY_SIMT_FLUSHING_FUNCTIONS(X)                                \
  /** Gives the exponential, and takes subnormal numbers as zero. */    \
  X(Exp, exp)                                                           \
  /** Raises 2 to the power x, and takes subnormal numbers as zero. */  \
  X(Exp2, exp2)                                                         \
  /** Raises 10 to the power x, and takes subnormal numbers as zero. */ \
  X(Exp10, exp10)                                                       \
  /** Gives the square root, and takes subnormal numbers as zero. */    \
  X(Sqrt, sqrt)                                                         \
  /** Gives 1 / sqrt(x), and takes subnormal numbers as zero. */        \
  X(Rsqrt, rsqrt)

/// Those that are computed in double and rounded.
#define BELAY_SIMT_WIDE_FUNCTIONS(X)                               \
  /** Gives the tangent of radians. */                             \
  X(Tan, tan)                                                      \
  /** Gives the arc sine, in radians. */                           \
  X(Asin, asin)                                                    \
  /** Gives the arc cosine, in radians. */                         \
  X(Acos, acos)                                                    \
  /** Gives the arc tangent, in radians. */                        \
  X(Atan, atan)                                                    \
  /** Gives the hyperbolic sine. */                                \
  X(Sinh, sinh)                                                    \
  /** Gives the hyperbolic cosine. */                              \
  X(Cosh, cosh)                                                    \
  /** Gives the hyperbolic tangent. */                             \
  X(Tanh, tanh)                                                    \
  /** Gives the inverse hyperbolic sine. */                        \
  X(Asinh, asinh)                                                  \
  /** Gives the inverse hyperbolic cosine. */                      \
  X(Acosh, acosh)                                                  \
  /** Gives the inverse hyperbolic tangent. */                     \
  X(Atanh, atanh)                                                  \
  /** Gives exp(x) - 1, accurately near 0. */                      \
  X(Expm1, expm1)                                                  \
  /** Gives the logarithm to base 10. */                           \
  X(Log10, log10)                                                  \
  /** Gives log(1 + x), accurately near 0. */                      \
  X(Log1p, log1p)                                                  \
  /** Gives the cube root. */                                      \
  X(Cbrt, cbrt)                                                    \
  /** Gives the error function. */                                 \
  X(Erf, erf)                                                      \
  /** Gives 1 - erf(x). */                                         \
  X(Erfc, erfc)                                                    \
  /** Gives the gamma function. */                                 \
  X(Tgamma, tgamma)                                                \
  /** Gives the Bessel function of the first kind, of order 0. */  \
  X(J0, j0)                                                        \
  /** Gives the Bessel function of the first kind, of order 1. */  \
  X(J1, j1)                                                        \
  /** Gives the Bessel function of the second kind, of order 0. */ \
  X(Y0, y0)                                                        \
  /** Gives the Bessel function of the second kind, of order 1. */ \
  X(Y1, y1)

/// Those that the C library lacks, or has only with a side effect.
#define BELAY_SIMT_OWN_FUNCTIONS(X)                                        \
  /** Gives the sine of pi times x. */                                     \
  X(Sinpi, sinpi)                                                          \
  /** Gives the cosine of pi times x. */                                   \
  X(Cospi, cospi)                                                          \
  /** Gives the tangent of pi times x. */                                  \
  X(Tanpi, tanpi)                                                          \
  /** Gives the reciprocal of the cube root. */                            \
  X(Rcbrt, rcbrt)                                                          \
  /** Gives the inverse of the error function. */                          \
  X(Erfinv, erfinv)                                                        \
  /** Gives the inverse of erfc. */                                        \
  X(Erfcinv, erfcinv)                                                      \
  /** Gives exp(x * x) * erfc(x). */                                       \
  X(Erfcx, erfcx)                                                          \
  /** Gives the logarithm of the magnitude of the gamma function. */       \
  X(Lgamma, lgamma)                                                        \
  /** Gives the standard normal distribution function. */                  \
  X(Normcdf, normcdf)                                                      \
  /** Gives the inverse of the standard normal distribution function. */   \
  X(Normcdfinv, normcdfinv)                                                \
  /** Gives the modified Bessel function of the first kind, of order 0. */ \
  X(CylBesselI0, cyl_bessel_i0)                                            \
  /** Gives the modified Bessel function of the first kind, of order 1. */ \
  X(CylBesselI1, cyl_bessel_i1)

namespace belay::detail::simt {

#define BELAY_SIMT_FORWARD(Name, name) \
  inline float Name(float x) { return __builtin_##name##f(x); }
#define BELAY_SIMT_DECLARE(Name, name) BELAY_EXPORT float Name(float x) noexcept __attribute__((const));
BELAY_SIMT_C_FUNCTIONS(BELAY_SIMT_FORWARD)
BELAY_SIMT_WIDE_FUNCTIONS(BELAY_SIMT_DECLARE)
BELAY_SIMT_OWN_FUNCTIONS(BELAY_SIMT_DECLARE)
#undef BELAY_SIMT_FORWARD
#undef BELAY_SIMT_DECLARE

/// A zero of the same sign for a subnormal number. Host code calls these functions too, and keeps its subnormals.
inline float Flushed(float x) {
  const bool is_tiny = !BELAY_THREADS_KEEP_SUBNORMALS && __builtin_fabsf(x) < __FLT_MIN__;
  return __builtin_expect(is_tiny, 0) && current_core != nullptr ? __builtin_copysignf(0, x) : x;
}

inline float Exp(float x) { return Flushed(__builtin_expf(x)); }
inline float Exp2(float x) { return Flushed(__builtin_exp2f(x)); }
inline float Exp10(float x) { return Flushed(static_cast<float>(__builtin_exp10(x))); }
inline float Sqrt(float x) { return __builtin_sqrtf(Flushed(x)); }
inline float Rsqrt(float x) { return static_cast<float>(1 / __builtin_sqrt(Flushed(x))); }
inline float Pow(float x, float y) { return Flushed(__builtin_powf(Flushed(x), Flushed(y))); }
inline float Divide(float x, float y) { return Flushed(Flushed(x) / Flushed(y)); }

BELAY_EXPORT float Jn(int n, float x) noexcept;
BELAY_EXPORT float Yn(int n, float x) noexcept;
inline float Atan2(float y, float x) { return static_cast<float>(__builtin_atan2(y, x)); }

/// The Euclidean length. Infinity wins over NaN.
inline double Length(int count, const float* parts) {
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    if (__builtin_isinf(parts[i])) return __builtin_inf();
    sum += double{parts[i]} * parts[i];
  }
  return __builtin_sqrt(sum);
}

template <typename... Parts>
double LengthOf(Parts... parts) {
  const float all[] = {static_cast<float>(parts)...};
  return Length(sizeof...(parts), all);
}

// These skip NaN, and put +0 above -0.
inline float Max(float x, float y) { return x < y || x != x || (x == y && __builtin_signbit(x)) ? y : x; }
inline float Min(float x, float y) { return -Max(-x, -y); }

/// Calls a function of the C library that has a second result. That result is stored here, since the checker and the
/// profiler cannot see a store within the library.
template <typename Second, typename Function>
float WithSecondResult(Second* second, Function function) {
  Second value = 0;
  const float first = function(&value);
  *second = value;
  return first;
}

inline float Frexp(float x, int* exponent) {
  return WithSecondResult(exponent, [&](int* value) { return __builtin_frexpf(x, value); });
}
inline float Modf(float x, float* whole) {
  return WithSecondResult(whole, [&](float* value) { return __builtin_modff(x, value); });
}
inline float RemQuo(float x, float y, int* quotient) {
  return WithSecondResult(quotient, [&](int* value) { return __builtin_remquof(x, y, value); });
}

/// Rounds once. `saturates` counts only while bit 60 of CTRL is clear. An integer result always saturates.
BELAY_EXPORT uint64_t ConvertForThread(uint64_t bits, DataType dst, DataType src, Rounding rounding,
                                       bool saturates) noexcept;

template <typename Dst, typename Src>
Dst Convert(Src value, Rounding rounding = Rounding::kNearestEven, bool saturates = false) {
  constexpr DataType kDst = kDataTypeOf<Dst>, kSrc = kDataTypeOf<Src>;
  if constexpr (kSrc == DataType::kFloat && (kDst == DataType::kHalf || kDst == DataType::kBFloat16)) {
    const bool may_saturate = saturates || (current_core != nullptr && current_core->vector.saturation.floats);
    if (rounding == Rounding::kNearestEven && !may_saturate) return static_cast<Dst>(value);
  }
  return Scalar{ConvertForThread(Scalar::Of(value).bits, kDst, kSrc, rounding, saturates)}.template As<Dst>();
}

/// A result that was computed in float.
template <typename T>
T Narrow(float value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    return Convert<T>(value);
  }
}

/// x * y + z for 16-bit floats, in a float that rounds to their type as the exact result would.
BELAY_EXPORT float FusedForNarrowing(float x, float y, float z) noexcept __attribute__((const));

}  // namespace belay::detail::simt
