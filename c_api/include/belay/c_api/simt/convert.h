// SIMT's conversions, named __SRC2DST_ROUNDING[_sat]. One to its own type rounds to an integral value.
//
// The roundings are _rn (to nearest, ties to even), _rna (to nearest, ties away from zero), _rz (towards zero), _rd
// (down), _ru (up) and _ro (to odd).
//
// An integer result saturates, and is 0 for NaN. _sat has an effect only while bit 60 of CTRL is clear.
#pragma once

#include "belay/c_api/simt/detail/functions.h"
#include "belay/language/thread_types.h"

#define BELAY_SIMT_ONE(name, Dst, Src, rounding, saturates) \
  inline Dst name(Src x) { return belay::detail::simt::Convert<Dst>(x, belay::detail::Rounding::rounding, saturates); }
#define BELAY_SIMT_TWO(name, Dst, Src, rounding, saturates)                                                         \
  inline Dst name(Src x) {                                                                                          \
    const auto convert = [](auto part) {                                                                            \
      return belay::detail::simt::Convert<std::decay_t<decltype(Dst{}.x)>>(part, belay::detail::Rounding::rounding, \
                                                                           saturates);                              \
    };                                                                                                              \
    return Dst{convert(x.x), convert(x.y)};                                                                         \
  }

#define BELAY_SIMT_PLAIN(Form, name, ...) Form(name, __VA_ARGS__, false)
#define BELAY_SIMT_OR_SAT(Form, name, ...) Form(name, __VA_ARGS__, false) Form(name##_sat, __VA_ARGS__, true)
#define BELAY_SIMT_ROUNDED(Forms, Form, name, ...)                                                 \
  Forms(Form, name##_rn, __VA_ARGS__, kNearestEven) Forms(Form, name##_rz, __VA_ARGS__, kTruncate) \
      Forms(Form, name##_rd, __VA_ARGS__, kFloor) Forms(Form, name##_ru, __VA_ARGS__, kCeil)       \
          Forms(Form, name##_rna, __VA_ARGS__, kNearestAway)
#define BELAY_SIMT_SCALAR(Forms, ...) BELAY_SIMT_ROUNDED(BELAY_SIMT_##Forms, BELAY_SIMT_ONE, __VA_ARGS__)

#define BELAY_SIMT_INTEGER(stem, T, integer, Integer) \
  BELAY_SIMT_SCALAR(PLAIN, __##stem##2##integer, Integer, T) BELAY_SIMT_SCALAR(PLAIN, __##integer##2##stem, T, Integer)
#define BELAY_SIMT_FLOAT(stem, T)                   \
  BELAY_SIMT_SCALAR(PLAIN, __##stem##2##stem, T, T) \
  BELAY_SIMT_INTEGER(stem, T, int, int)             \
  BELAY_SIMT_INTEGER(stem, T, uint, unsigned)       \
  BELAY_SIMT_INTEGER(stem, T, ll, long long) BELAY_SIMT_INTEGER(stem, T, ull, unsigned long long)
/// These convert between float and the integers, or round a float to a whole number.
BELAY_SIMT_FLOAT(float, float)
/// These convert between half and the integers, or round a half to a whole number.
BELAY_SIMT_FLOAT(half, half)
/// These convert between bfloat16_t and the integers, or round a bfloat16_t to a whole number.
BELAY_SIMT_FLOAT(bfloat16, bfloat16_t)

#define BELAY_SIMT_ONLY_SAT(Form, name, ...) Form(name##_sat, __VA_ARGS__, true)
/// These convert an integer to half, and saturate.
///@{
BELAY_SIMT_SCALAR(ONLY_SAT, __int2half, half, int)
BELAY_SIMT_SCALAR(ONLY_SAT, __uint2half, half, unsigned)
///@}
/// These convert between half and bfloat16_t.
///@{
BELAY_SIMT_SCALAR(PLAIN, __half2bfloat16, bfloat16_t, half)
BELAY_SIMT_SCALAR(OR_SAT, __bfloat162half, half, bfloat16_t)
///@}

#define BELAY_SIMT_NARROW(stem, T, Pair)                                                              \
  BELAY_SIMT_ONE(__float2##stem, T, float, kNearestEven, false)                                       \
  BELAY_SIMT_SCALAR(OR_SAT, __float2##stem, T, float)                                                 \
  BELAY_SIMT_ROUNDED(BELAY_SIMT_OR_SAT, BELAY_SIMT_TWO, __float22##stem##2, Pair, float2)             \
  inline Pair __floats2##stem##2_rn(float x, float y) { return __float22##stem##2_rn(float2{x, y}); } \
  inline float __##stem##2float(T x) { return x; }                                                    \
  inline float2 __##stem##22float2(Pair x) { return float2{x.x, x.y}; }                               \
  inline T __ushort_as_##stem(unsigned short x) { return __builtin_bit_cast(T, x); }                  \
  inline Pair make_##stem##2(T x, T y) { return Pair{x, y}; }                                         \
  inline Pair __halves2##stem##2(T x, T y) { return Pair{x, y}; }                                     \
  inline T __low2##stem(Pair x) { return x.x; }                                                       \
  inline T __high2##stem(Pair x) { return x.y; }                                                      \
  inline float __low2float(Pair x) { return x.x; }                                                    \
  inline float __high2float(Pair x) { return x.y; }                                                   \
  inline Pair __low2##stem##2(Pair x) { return x.xx; }                                                \
  inline Pair __high2##stem##2(Pair x) { return x.yy; }                                               \
  inline Pair __lowhigh2highlow(Pair x) { return x.yx; }                                              \
  inline Pair __lows2##stem##2(Pair x, Pair y) { return Pair{x.x, y.x}; }                             \
  inline Pair __highs2##stem##2(Pair x, Pair y) { return Pair{x.y, y.y}; }
/// These convert between float and half, singly or in pairs, and take pairs apart or put them together. `low` is the
/// first of a pair.
BELAY_SIMT_NARROW(half, half, half2)
/// These convert between float and bfloat16_t, singly or in pairs, and take pairs apart or put them together. `low` is
/// the first of a pair.
BELAY_SIMT_NARROW(bfloat16, bfloat16_t, bfloat16x2_t)
/// These convert float to half, and round to odd.
///@{
BELAY_SIMT_OR_SAT(BELAY_SIMT_ONE, __float2half_ro, half, float, kOdd)
BELAY_SIMT_OR_SAT(BELAY_SIMT_TWO, __float22half2_ro, half2, float2, kOdd)
///@}
/// These make a pair of bfloat16_t that holds the same value twice.
///@{
inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return bfloat16x2_t{x, x}; }
///@}

/// These convert a pair of floats or halves to hifloat8_t. `_rh` is hybrid rounding.
///@{
BELAY_SIMT_OR_SAT(BELAY_SIMT_TWO, __float22hif82_rna, hifloat8x2_t, float2, kNearestAway)
BELAY_SIMT_OR_SAT(BELAY_SIMT_TWO, __float22hif82_rh, hifloat8x2_t, float2, kHybrid)
BELAY_SIMT_OR_SAT(BELAY_SIMT_TWO, __half22hif82_rna, hifloat8x2_t, half2, kNearestAway)
BELAY_SIMT_OR_SAT(BELAY_SIMT_TWO, __half22hif82_rh, hifloat8x2_t, half2, kHybrid)
///@}
/// These widen a pair of 8-bit floats, exactly.
///@{
BELAY_SIMT_TWO(__hif822float2, float2, hifloat8x2_t, kNearestEven, false)
BELAY_SIMT_TWO(__hif822half2, half2, hifloat8x2_t, kNearestEven, false)
BELAY_SIMT_TWO(__e4m3x22float2, float2, float8_e4m3x2_t, kNearestEven, false)
BELAY_SIMT_TWO(__e5m2x22float2, float2, float8_e5m2x2_t, kNearestEven, false)
///@}

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

/// Converts a pair of floats to one of the two fp8 formats, with ties to even. The first is in the low byte.
inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                       __asc_fp8_interpretation_t fp8_interpretation) {
  using namespace belay::detail;
  const DataType type = fp8_interpretation == __ASC_E4M3 ? DataType::kFloat8E4M3 : DataType::kFloat8E5M2;
  const auto convert = [&](float part) {
    return simt::ConvertForThread(Scalar::Of(part).bits, type, DataType::kFloat, Rounding::kNearestEven,
                                  saturate == __ASC_SATFINITE);
  };
  return convert(x.x) | convert(x.y) << 8;
}
