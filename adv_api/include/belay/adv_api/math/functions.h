// Element-wise mathematics. half is computed in float and rounded once.
//
// Without `sharedTmpBuffer`, a call uses the UB that no buffer has taken. With `isReuseSource`, Sin, Cos, Exp, Lgamma
// and Digamma need less scratch for float, and leave the source undefined.
#pragma once

#include "belay/adv_api/detail/function.h"

namespace AscendC {

/// Computes the arc cosine, in radians.
BELAY_FUNCTION_OF_ONE(Acos)
/// Computes the inverse hyperbolic cosine. The checker warns of a float beyond 65504, where the device is not accurate.
BELAY_FUNCTION_OF_ONE(Acosh)
/// Computes the arc sine, in radians.
BELAY_FUNCTION_OF_ONE(Asin)
/// Computes the inverse hyperbolic sine. The checker warns of a magnitude beyond 65504, where the device is not
/// accurate.
BELAY_FUNCTION_OF_ONE(Asinh)
/// Computes the arc tangent, in radians.
BELAY_FUNCTION_OF_ONE(Atan)
/// Computes the inverse hyperbolic tangent.
BELAY_FUNCTION_OF_ONE(Atanh)
/// Computes the cosine of radians. The checker warns of a magnitude beyond 65504, where the device is not accurate.
BELAY_FUNCTION_OF_ONE(Cos)
/// Computes the hyperbolic cosine.
BELAY_FUNCTION_OF_ONE(Cosh)
/// Computes the sine of radians. The checker warns of a magnitude beyond 65504, where the device is not accurate.
BELAY_FUNCTION_OF_ONE(Sin)
/// Computes the hyperbolic sine.
BELAY_FUNCTION_OF_ONE(Sinh)
/// Computes the tangent of radians. The checker warns of a magnitude beyond 65504, where the device is not accurate.
BELAY_FUNCTION_OF_ONE(Tan)
/// Computes the hyperbolic tangent.
BELAY_FUNCTION_OF_ONE(Tanh)
/// Computes the error function.
BELAY_FUNCTION_OF_ONE(Erf)
/// Computes the complementary error function, 1 - erf(src).
BELAY_FUNCTION_OF_ONE(Erfc)
/// Computes the natural logarithm of the magnitude of the gamma function. On dav-2201 it overwrites UB at 184 KiB.
BELAY_FUNCTION_OF_ONE(Lgamma)
/// Computes the derivative of the logarithm of the gamma function. On dav-2201 it overwrites UB at 184 KiB.
BELAY_FUNCTION_OF_ONE(Digamma)
/// Computes the natural logarithm.
BELAY_FUNCTION_OF_ONE(Log)
/// Computes the logarithm to base 2.
BELAY_FUNCTION_OF_ONE(Log2)
/// Computes the logarithm to base 10.
BELAY_FUNCTION_OF_ONE(Log10)
/// Rounds up to a whole number, and keeps the type.
BELAY_FUNCTION_OF_ONE(Ceil)
/// Rounds down to a whole number, and keeps the type.
BELAY_FUNCTION_OF_ONE(Floor)
/// Rounds towards zero to a whole number, and keeps the type. dst may be the source.
BELAY_FUNCTION_OF_ONE(Trunc)
/// Computes the fractional part, which has the sign of the source. With floats on dav-2201, the checker reports an
/// error if dst is the source.
BELAY_FUNCTION_OF_ONE(Frac)
/// Stores 1 for a positive element, -1 for a negative one, and 0 for zero. On dav-2201 it overwrites UB at 184 KiB.
BELAY_FUNCTION_OF_ONE(Sign)

/// Rounds to the nearest whole number, with ties to even, and keeps the type. dst may be the source.
BELAY_FUNCTION_OF_ONE(Round)

/// Computes the remainder of src0 / src1, which has the sign of src0.
BELAY_FUNCTION_OF_TWO(Fmod)
/// Computes dst = src0 ^ src1, bit by bit.
BELAY_FUNCTION_OF_TWO(Xor)

/// Raises `base` to the power `exponent`, either of which may be a scalar. On dav-2201 it overwrites UB at 184 KiB.
template <typename T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dstTensor, const LocalTensor<T>& base, const LocalTensor<T>& exponent,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  BELAY_RUN_FUNCTION(Power, OfPower(std::is_integral_v<T>, false), isReuseSource, dstTensor, base, exponent,
                     sharedTmpBuffer, calCount);
}

template <typename T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dstTensor, const LocalTensor<T>& base, const T& exponent,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  BELAY_RUN_FUNCTION(Power, OfPower(std::is_integral_v<T>, true), isReuseSource, dstTensor, base, {}, sharedTmpBuffer,
                     calCount, 0, Scalar::Of(exponent));
}

template <typename T, bool isReuseSource = false>
void Power(const LocalTensor<T>& dstTensor, const T& base, const LocalTensor<T>& exponent,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  BELAY_RUN_FUNCTION(Power, OfPower(std::is_integral_v<T>, true), isReuseSource, dstTensor, {}, exponent,
                     sharedTmpBuffer, calCount, 0, Scalar::Of(base));
}

BELAY_SHORT_FORMS_OF_TWO(Power, LocalTensor<T>, LocalTensor<T>, src0)
BELAY_SHORT_FORMS_OF_TWO(Power, LocalTensor<T>, T, src0)
BELAY_SHORT_FORMS_OF_TWO(Power, T, LocalTensor<T>, src1)

/// Computes the exponential. Unless `taylorExpandLevel` is 0, a Taylor series up to that power gives the exponential of
/// the fractional part.
template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& sharedTmpBuffer,
         uint32_t calCount) {
  BELAY_RUN_FUNCTION(Exp, kExp, isReuseSource, dstLocal, srcLocal, {}, sharedTmpBuffer, calCount, taylorExpandLevel);
}

template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t calCount) {
  Exp<T, taylorExpandLevel, isReuseSource>(dstLocal, srcLocal, belay::detail::StackScratch(), calCount);
}

/// Computes dst += src * scalarValue. Unlike the basic call, it does not round the product to half.
template <typename T, typename U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dstTensor, const LocalTensor<U>& srcTensor, U scalarValue,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  static_assert(std::is_same_v<T, U> || (std::is_same_v<T, float> && std::is_same_v<U, half>),
                "Axpy does not take this pair of element types");
  BELAY_RUN_FUNCTION(Axpy, kAxpy, isReuseSource, dstTensor, srcTensor, dstTensor, sharedTmpBuffer, calCount,
                     static_cast<float>(scalarValue));
}

#define BELAY_CLAMP(Name)                                                                                    \
  template <typename T, bool isReuseSource = false>                                                          \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                                \
            const LocalTensor<uint8_t>& sharedTmpBuffer, T scalar, uint32_t calCount) {                      \
    BELAY_RUN_FUNCTION(Name, kClamp, isReuseSource, dstTensor, srcTensor, {}, sharedTmpBuffer, calCount,     \
                       static_cast<float>(scalar));                                                          \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false>                                                          \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, T scalar, uint32_t calCount) { \
    Name<T, isReuseSource>(dstTensor, srcTensor, belay::detail::StackScratch(), scalar, calCount);           \
  }

/// Computes dst = min(src, scalar).
BELAY_CLAMP(ClampMax)
/// Computes dst = max(src, scalar).
BELAY_CLAMP(ClampMin)

#undef BELAY_CLAMP

}  // namespace AscendC
