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

BELAY_FUNCTION_OF_ONE(Sigmoid)

/// The tanh approximation.
BELAY_GELU(Gelu)
/// x * Sigmoid(1.702 * x)
BELAY_GELU(FasterGelu)
/// A piecewise quadratic stands for the normal distribution.
BELAY_GELU(FasterGeluV2)

/// x * Sigmoid(x)
template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize) {
  BELAY_RUN_FUNCTION(Silu, kSilu, false, dstLocal, srcLocal, {}, {}, dataSize);
}

/// x * Sigmoid(scalarValue * x)
template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, uint32_t dataSize, T scalarValue) {
  BELAY_RUN_FUNCTION(Swish, kSwish, false, dstLocal, srcLocal, {}, {}, dataSize, static_cast<float>(scalarValue));
}

// In the gated units the second source passes through the activation: dst = src0 * activation(src1).
BELAY_FUNCTION_OF_TWO(ReGlu)
BELAY_FUNCTION_OF_TWO(GeGLU)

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
