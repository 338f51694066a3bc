// The backward pass of LayerNorm, computed in float.
#pragma once

#include "belay/adv_api/detail/norm_calls.h"

namespace AscendC {

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

/// Computes the gradient of LayerNorm's input. `resForGamma` receives the normalised input, which LayerNormGradBeta
/// takes.
template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(LayerNormGrad, T);
  if (shapeInfo.dataFormat != DataFormat::ND) Fail(FindingKind::kBadParameter, "dataFormat must be ND");
  RunRoutine(LayerNormGradCall{ShapeOfNorm(tiling, tiling.nohCalSize), outputPdX, resForGamma, inputDy, inputX,
                               inputVariance, inputMean, inputGamma, sharedTmpBuffer, static_cast<float>(epsilon),
                               isReuseSource});
}

template <typename T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                   const LocalTensor<T>& inputX, const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, T epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& shapeInfo = {}) {
  LayerNormGrad<T, isReuseSource>(outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean, inputGamma,
                                  belay::detail::StackScratch(), epsilon, tiling, shapeInfo);
}

/// Sums inputDy * resForGamma, and inputDy, over the rows.
template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormGradBetaTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(LayerNormGradBeta, T);
  RunRoutine(LayerNormGradBetaCall{ShapeOfNorm(tiling, tiling.bsCurLength), outputPdGamma, outputPdBeta, resForGamma,
                                   inputDy, sharedTmpBuffer});
}

template <typename T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LayerNormGradBetaTiling& tiling) {
  LayerNormGradBeta<T, isReuseSource>(outputPdGamma, outputPdBeta, resForGamma, inputDy, belay::detail::StackScratch(),
                                      tiling);
}

}  // namespace AscendC
