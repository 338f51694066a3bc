// SLEEF's functions on Highway's float vectors. Included once per SIMD target.
//
// These are SLEEF's "finz" variants, which give the same bits at every vector width. They need a fused multiply-add: an
// x86 processor without one gets the "cinz" variants, whose last bit may differ.
#if defined(BELAY_EXECUTE_SLEEF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_EXECUTE_SLEEF_INL_H
#undef BELAY_EXECUTE_SLEEF_INL_H
#else
#define BELAY_EXECUTE_SLEEF_INL_H
#endif

#include <hwy/highway.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE::sleef {

using Floats = hn::Vec<TagFor<float>>;

// sleef.h declares a width only if the whole file is compiled for it, so the declarations are made here.
#undef BELAY_SLEEF_FUNCTION
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

#undef BELAY_SLEEF_SYMBOL
#if HWY_TARGET == HWY_AVX2
#define BELAY_SLEEF_SYMBOL(name, accuracy) Sleef_finz_##name##8_##accuracy##avx2
#else
#define BELAY_SLEEF_SYMBOL(name, accuracy) Sleef_finz_##name##16_##accuracy##avx512f
#endif

template <typename>
using Raw = decltype(Floats::raw);

#define BELAY_SLEEF_FUNCTION(Name, name, accuracy, ...)                  \
  extern "C" Raw<float> BELAY_SLEEF_SYMBOL(name, accuracy)(__VA_ARGS__); \
  template <class... V>                                                  \
  HWY_INLINE Floats Name(V... arguments) {                               \
    return Floats{BELAY_SLEEF_SYMBOL(name, accuracy)(arguments.raw...)}; \
  }

#else

template <typename T>
using Raw = T;

template <class Function, class... V>
Floats LaneByLane(Function with_fma, [[maybe_unused]] Function without_fma, V... arguments) {
  Function function = with_fma;
#if HWY_ARCH_X86
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) function = without_fma;
#endif
  const TagFor<float> d;
  float results[kKernelLanes];
  for (size_t i = 0; i < hn::Lanes(d); ++i) results[i] = function(hn::ExtractLane(arguments, i)...);
  return hn::LoadU(d, results);
}

#define BELAY_SLEEF_FUNCTION(Name, name, accuracy, ...)                                                    \
  extern "C" float Sleef_finz_##name##1_##accuracy##purecfma(__VA_ARGS__);                                 \
  extern "C" float Sleef_cinz_##name##1_##accuracy##purec(__VA_ARGS__);                                    \
  template <class... V>                                                                                    \
  Floats Name(V... arguments) {                                                                            \
    return LaneByLane(&Sleef_finz_##name##1_##accuracy##purecfma, &Sleef_cinz_##name##1_##accuracy##purec, \
                      arguments...);                                                                       \
  }

#endif

BELAY_SLEEF_FUNCTION(Acos, acosf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Acosh, acoshf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Asin, asinf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Asinh, asinhf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Atan, atanf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Atanh, atanhf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Cos, cosf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Cosh, coshf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Erf, erff, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Erfc, erfcf, u15, Raw<float>)
BELAY_SLEEF_FUNCTION(AnyExp, expf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Lgamma, lgammaf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Log, logf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Log10, log10f, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Log2, log2f, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Sin, sinf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Sinh, sinhf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Tan, tanf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Tanh, tanhf, u10, Raw<float>)
BELAY_SLEEF_FUNCTION(Fmod, fmodf, , Raw<float>, Raw<float>)
BELAY_SLEEF_FUNCTION(Pow, powf, u10, Raw<float>, Raw<float>)

/// Where every result is a normal number, SLEEF's steps with its coefficients are done inline. That gives the same bits
/// in half the time, which matters because softmax spends most of its time here. Each step waits for the last, so
/// several vectors take them side by side.
template <size_t kCount>
HWY_INLINE void ExpOfEach(Floats (&x)[kCount]) {
  const auto for_each = [](auto step) __attribute__((always_inline)) {
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) step(i);
  };
#if HWY_NATIVE_FMA
  const TagFor<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  // As an integer, the magnitude of a NaN is above all others.
  auto largest = hn::Zero(di);
  for_each([&](size_t i) { largest = hn::Max(largest, hn::BitCast(di, hn::Abs(x[i]))); });
  if (HWY_LIKELY(hn::AllTrue(di, hn::Lt(largest, hn::BitCast(di, hn::Set(d, 86.0F)))))) {
    // Adding this rounds to an integer, and leaves that in the low bits.
    const Floats rounder = hn::Set(d, 0x1.8p23F);
    Floats rounded[kCount], series[kCount];
    for_each([&](size_t i) {
      rounded[i] = hn::Add(hn::Mul(x[i], hn::Set(d, 1.442695040888963407F)), rounder);
      const Floats whole = hn::Sub(rounded[i], rounder);
      x[i] = hn::MulAdd(whole, hn::Set(d, -1.428606765330187045e-06F),
                        hn::MulAdd(whole, hn::Set(d, -0.693145751953125F), x[i]));
      series[i] = hn::Set(d, 0.000198527617612853646278381F);
    });
#pragma unroll
    for (const float coefficient : {0.00139304355252534151077271F, 0.00833336077630519866943359F,
                                    0.0416664853692054748535156F, 0.166666671633720397949219F, 0.5F}) {
      for_each([&](size_t i) { series[i] = hn::MulAdd(series[i], x[i], hn::Set(d, coefficient)); });
    }
    return for_each([&](size_t i) {
      const Floats near_one = hn::Add(hn::Set(d, 1.0F), hn::MulAdd(hn::Mul(x[i], x[i]), series[i], x[i]));
      x[i] = hn::BitCast(d, hn::Add(hn::BitCast(di, near_one), hn::ShiftLeft<23>(hn::BitCast(di, rounded[i]))));
    });
  }
#endif
  for_each([&](size_t i) { x[i] = AnyExp(x[i]); });
}

HWY_INLINE Floats Exp(Floats x) {
  Floats one[] = {x};
  ExpOfEach(one);
  return one[0];
}

}  // namespace belay::detail::HWY_NAMESPACE::sleef
HWY_AFTER_NAMESPACE();

#endif
