// Activation functions. half and bfloat16_t are computed in float and rounded once.
#pragma once

#include "belay/adv_api/detail/function.h"

/// The two options choose how the device approximates. Here the result is always that of `highPrecision`.
#define BELAY_GELU(Name)                                                                                  \
  template <typename T, bool highPrecision = false, bool highPerformance = false>                         \
  void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,                               \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t dataSize) {                             \
    BELAY_RUN_FUNCTION(Name, kGelu, false, dstLocal, srcLocal, {}, sharedTmpBuffer, dataSize);            \
  }                                                                                                       \
  template <typename T, bool highPrecision = false, bool highPerformance = false>                         \
  void Name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize) {          \
    Name<T, highPrecision, highPerformance>(dstLocal, srcLocal, belay::detail::StackScratch(), dataSize); \
  }

namespace AscendC {

/// Computes dst = 1 / (1 + exp(-src)).
BELAY_FUNCTION_OF_ONE(Sigmoid)

/// Computes the Gaussian error linear unit, by its tanh approximation. dst may be the source.
BELAY_GELU(Gelu)
/// Approximates Gelu as x * Sigmoid(1.702 * x). dst may be the source.
BELAY_GELU(FasterGelu)
/// Approximates Gelu with a piecewise quadratic in place of the normal distribution. dst may be the source.
BELAY_GELU(FasterGeluV2)

/// Computes dst = x * Sigmoid(x). The checker reports an error if dst is the source.
template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize) {
  BELAY_RUN_FUNCTION(Silu, kSilu, false, dstLocal, srcLocal, {}, {}, dataSize);
}

/// Computes dst = x * Sigmoid(scalarValue * x). The checker reports an error if dst is the source.
template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize, T scalarValue) {
  BELAY_RUN_FUNCTION(Swish, kSwish, false, dstLocal, srcLocal, {}, {}, dataSize, static_cast<float>(scalarValue));
}

/// Computes dst = src0 * max(src1, 0).
BELAY_FUNCTION_OF_TWO(ReGlu)
/// Computes dst = src0 * Gelu(src1).
BELAY_FUNCTION_OF_TWO(GeGLU)

/// Computes dst = src0 * Swish(src1), with `beta` as the factor of Swish. With floats on dav-2201, the checker reports
/// an error if dst is a source.
template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const float& beta,
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  BELAY_RUN_FUNCTION(SwiGLU, kSwiGLU, false, dstTensor, src0, src1, sharedTmpBuffer, calCount, beta);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const float& beta,
            const LocalTensor<uint8_t>& sharedTmpBuffer) {
  SwiGLU(dstTensor, src0, src1, beta, sharedTmpBuffer, src0.GetSize());
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const float& beta,
            uint32_t calCount) {
  SwiGLU(dstTensor, src0, src1, beta, belay::detail::StackScratch(), calCount);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            const float& beta) {
  SwiGLU(dstTensor, src0, src1, beta, src0.GetSize());
}

}  // namespace AscendC

#undef BELAY_GELU
