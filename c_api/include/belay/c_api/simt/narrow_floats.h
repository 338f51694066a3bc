// SIMT's functions of half and bfloat16_t, and of their pairs. Each is computed in float and rounded once.
#pragma once

#include "belay/c_api/simt/convert.h"

/// `value` is an expression in the floats x, y and z.
#define BELAY_SIMT_UNARY(T, Pair, name, pair_name, value) \
  inline T name(T a) {                                    \
    const float x = a;                                    \
    return belay::detail::simt::Narrow<T>(value);         \
  }                                                       \
  inline Pair pair_name(Pair a) { return Pair{name(a.x), name(a.y)}; }
#define BELAY_SIMT_BINARY(T, Pair, name, suffix, value) \
  inline T name##suffix(T a, T b) {                     \
    const float x = a, y = b;                           \
    return belay::detail::simt::Narrow<T>(value);       \
  }                                                     \
  inline Pair name##x2##suffix(Pair a, Pair b) { return Pair{name##suffix(a.x, b.x), name##suffix(a.y, b.y)}; }
#define BELAY_SIMT_FUSED(T, Pair, suffix, value)                               \
  inline T __hfma##suffix(T a, T b, T c) {                                     \
    const float x = belay::detail::simt::FusedForNarrowing(a, b, c);           \
    return belay::detail::simt::Narrow<T>(value);                              \
  }                                                                            \
  inline Pair __hfmax2##suffix(Pair a, Pair b, Pair c) {                       \
    return Pair{__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
#define BELAY_SIMT_LIBRARY(T, Pair, name, Name) \
  BELAY_SIMT_UNARY(T, Pair, h##name, h2##name, belay::detail::simt::Name(x))

/// For a pair: whether it holds for both, 1 or 0 for each, and 16 bits for each.
#define BELAY_SIMT_RELATION(T, Pair, name, holds)                                                            \
  inline bool __h##name(T x, T y) { return holds; }                                                          \
  inline bool __hb##name##x2(Pair x, Pair y) { return __h##name(x.x, y.x) && __h##name(x.y, y.y); }          \
  inline Pair __h##name##x2(Pair x, Pair y) { return Pair{T(__h##name(x.x, y.x)), T(__h##name(x.y, y.y))}; } \
  inline unsigned __h##name##x2_mask(Pair x, Pair y) {                                                       \
    return 0xFFFFU * __h##name(x.x, y.x) | 0xFFFF0000U * __h##name(x.y, y.y);                                \
  }
/// The second also holds if either is NaN.
#define BELAY_SIMT_RELATIONS(T, Pair, name, op) \
  BELAY_SIMT_RELATION(T, Pair, name, x op y) BELAY_SIMT_RELATION(T, Pair, name##u, x op y || x != x || y != y)

#define BELAY_SIMT_NARROW_FLOAT(...)                                                                         \
  /** These give |x|, -x and 1 / x, of one value or of each of a pair. */                                    \
  BELAY_SIMT_UNARY(__VA_ARGS__, __habs, __habsx2, __builtin_fabsf(x))                                        \
  BELAY_SIMT_UNARY(__VA_ARGS__, __hneg, __hnegx2, -x)                                                        \
  BELAY_SIMT_UNARY(__VA_ARGS__, hrcp, h2rcp, 1 / belay::detail::simt::Flushed(x))                            \
  /** These add, subtract, multiply and divide two values, or with x2 two pairs. */                          \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hadd, , x + y)                                                            \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hsub, , x - y)                                                            \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hmul, , x* y)                                                             \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hdiv, , belay::detail::simt::Divide(x, y))                                \
  /** These give the larger and the smaller value. The `_nan` forms give NaN if either is NaN. */            \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hmax, , belay::detail::simt::Max(x, y))                                   \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hmin, , belay::detail::simt::Min(x, y))                                   \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hmax, _nan, x != x || y != y ? x + y : belay::detail::simt::Max(x, y))    \
  BELAY_SIMT_BINARY(__VA_ARGS__, __hmin, _nan, x != x || y != y ? x + y : belay::detail::simt::Min(x, y))    \
  /** These compute a * b + c, rounded once. The `_relu` forms then give 0 for a negative result. */         \
  BELAY_SIMT_FUSED(__VA_ARGS__, , x)                                                                         \
  BELAY_SIMT_FUSED(__VA_ARGS__, _relu, x < 0 ? 0 : x)                                                        \
  /** Each is the function of the C library that follows its h, or its h2 for a pair. */                     \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, sin, Sin)                                                                  \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, cos, Cos)                                                                  \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, tanh, Tanh)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, exp, Exp)                                                                  \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, exp2, Exp2)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, exp10, Exp10)                                                              \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, log, Log)                                                                  \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, log2, Log2)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, log10, Log10)                                                              \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, sqrt, Sqrt)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, rsqrt, Rsqrt)                                                              \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, rint, Rint)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, floor, Floor)                                                              \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, ceil, Ceil)                                                                \
  BELAY_SIMT_LIBRARY(__VA_ARGS__, trunc, Trunc)                                                              \
  /** These compare. A u holds for NaN too. Pairs give 1 or 0 each, one bool with hb, or bits with _mask. */ \
  BELAY_SIMT_RELATIONS(__VA_ARGS__, eq, ==)                                                                  \
  BELAY_SIMT_RELATIONS(__VA_ARGS__, ne, !=)                                                                  \
  BELAY_SIMT_RELATIONS(__VA_ARGS__, lt, <)                                                                   \
  BELAY_SIMT_RELATIONS(__VA_ARGS__, le, <=)                                                                  \
  BELAY_SIMT_RELATIONS(__VA_ARGS__, gt, >) BELAY_SIMT_RELATIONS(__VA_ARGS__, ge, >=) BELAY_SIMT_IRREGULAR(__VA_ARGS__)

#define BELAY_SIMT_IRREGULAR(T, Pair)                                                       \
  /** These test for NaN and for an infinity. __isnanx2 gives 1 or 0 for each of a pair. */ \
  inline bool __hisnan(T x) { return x != x; }                                              \
  inline bool __hisinf(T x) { return __builtin_isinf(static_cast<float>(x)); }              \
  inline Pair __isnanx2(Pair x) { return __hnex2(x, x); }                                   \
  /** Computes x * y + z, and takes each pair as a complex number. */                       \
  inline Pair __hcmadd(Pair x, Pair y, Pair z) { return __hfmax2(Pair{__hneg(x.y), x.y}, y.yx, __hfmax2(x.xx, y, z)); }

BELAY_SIMT_NARROW_FLOAT(half, half2)
BELAY_SIMT_NARROW_FLOAT(bfloat16_t, bfloat16x2_t)
