// Element-wise mathematics. half is computed in float and rounded once.
//
// Without `sharedTmpBuffer`, a call uses the UB that no buffer has taken. With `isReuseSource`, Sin, Cos, Exp, Lgamma
// and Digamma need less scratch for float, and leave the source undefined.
#pragma once

#include "belay/adv_api/detail/function.h"

namespace AscendC {

BELAY_FUNCTION_OF_ONE(Acos)
BELAY_FUNCTION_OF_ONE(Acosh)
BELAY_FUNCTION_OF_ONE(Asin)
BELAY_FUNCTION_OF_ONE(Asinh)
BELAY_FUNCTION_OF_ONE(Atan)
BELAY_FUNCTION_OF_ONE(Atanh)
BELAY_FUNCTION_OF_ONE(Cos)
BELAY_FUNCTION_OF_ONE(Cosh)
BELAY_FUNCTION_OF_ONE(Sin)
BELAY_FUNCTION_OF_ONE(Sinh)
BELAY_FUNCTION_OF_ONE(Tan)
BELAY_FUNCTION_OF_ONE(Tanh)
BELAY_FUNCTION_OF_ONE(Erf)
BELAY_FUNCTION_OF_ONE(Erfc)
BELAY_FUNCTION_OF_ONE(Lgamma)
BELAY_FUNCTION_OF_ONE(Digamma)
BELAY_FUNCTION_OF_ONE(Log)
BELAY_FUNCTION_OF_ONE(Log2)
BELAY_FUNCTION_OF_ONE(Log10)
BELAY_FUNCTION_OF_ONE(Ceil)
BELAY_FUNCTION_OF_ONE(Floor)
BELAY_FUNCTION_OF_ONE(Trunc)
BELAY_FUNCTION_OF_ONE(Frac)
BELAY_FUNCTION_OF_ONE(Sign)

/// Ties go to even.
BELAY_FUNCTION_OF_ONE(Round)

/// The remainder has the sign of src0.
BELAY_FUNCTION_OF_TWO(Fmod)
BELAY_FUNCTION_OF_TWO(Xor)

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

/// Unless `taylorExpandLevel` is 0, a Taylor series up to that power gives the exponential of the fractional part.
template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& sharedTmpBuffer,
         uint32_t calCount) {
  BELAY_RUN_FUNCTION(Exp, kExp, isReuseSource, dstLocal, srcLocal, {}, sharedTmpBuffer, calCount, taylorExpandLevel);
}

template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t calCount) {
  Exp<T, taylorExpandLevel, isReuseSource>(dstLocal, srcLocal, belay::detail::StackScratch(), calCount);
}

/// dst += src * scalarValue. Unlike the basic call, it does not round the product to half.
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

/// `scalar` is the upper bound for ClampMax, and the lower for ClampMin.
BELAY_CLAMP(ClampMax)
BELAY_CLAMP(ClampMin)

#undef BELAY_CLAMP

}  // namespace AscendC
