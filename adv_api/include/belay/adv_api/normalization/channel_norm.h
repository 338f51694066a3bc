// Normalisations whose gamma and beta have a value for each row. Both compute in float.
#pragma once

#include "belay/adv_api/detail/norm_calls.h"

namespace AscendC {

/// Normalises [B, S, H] along B. The mean and the variance are [S, H]; gamma and beta are [B].
template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const BatchNormTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(BatchNorm, T);
  RunRoutine(BatchNormCall{tiling.originalBLength,
                           tiling.meanVarSize,
                           tiling.shCurLength,
                           {output, inputX, gamma, beta, sharedTmpBuffer, static_cast<float>(epsilon)},
                           outputMean,
                           outputVariance});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const BatchNormTiling& tiling) {
  BatchNorm<T, isReuseSource, isBasicBlock>(output, outputMean, outputVariance, inputX, gamma, beta,
                                            belay::detail::StackScratch(), epsilon, tiling);
}

/// Normalises each group of channels of [N, C, H, W]. The H * W elements of a channel are padded to whole blocks.
template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const GroupNormTiling& tiling) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(GroupNorm, T);
  RunRoutine(GroupNormCall{
      tiling, {output, inputX, gamma, beta, sharedTmpBuffer, static_cast<float>(epsilon)}, outputMean, outputVariance});
}

template <typename T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean, const LocalTensor<T>& outputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const GroupNormTiling& tiling) {
  GroupNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta, belay::detail::StackScratch(),
                              epsilon, tiling);
}

}  // namespace AscendC
