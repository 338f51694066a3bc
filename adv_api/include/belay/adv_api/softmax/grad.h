// The backward pass of Softmax, where src is its forward result.
#pragma once

#include "belay/adv_api/detail/softmax_calls.h"

namespace AscendC {

/// Computes dst = (grad - sum(grad * src)) * src. With `isFront`, dst is only that sum, in a block for each row.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(SoftmaxGrad, T);
  RunRoutine(SoftmaxGradCall{ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ), dst, grad, src, sharedTmpBuffer,
                             isFront});
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, belay::detail::StackScratch(), tiling, isFront,
                                                shapeInfo);
}

/// Stores sum(grad * src) of each row, which fills a 32-byte block of dst.
template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxGrad<T, false, isDataFormatNZ>(dst, grad, src, sharedTmpBuffer, tiling, true, shapeInfo);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, belay::detail::StackScratch(), tiling, shapeInfo);
}

}  // namespace AscendC
