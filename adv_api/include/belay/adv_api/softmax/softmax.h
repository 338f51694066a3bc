// Softmax along each row, computed in float. dst may be src.
//
// A statistic (a sum or a maximum) fills a 32-byte block for each row. Padding columns get values that mean nothing,
// and padding rows are left alone. `isBasicBlock` promises a shape that is quick on the device, and changes no result.
#pragma once

#include "belay/adv_api/detail/softmax_calls.h"

namespace AscendC {

/// Computes dst = exp(src - max) / sum along each row, and stores each row's `sum` and `max` in the forms that take
/// them. A row of only minus infinity gives NaN.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  static_assert(kTakesSoftmaxTypes<T, S>, "SoftMax does not take these element types on " BELAY_ARCH_NAME);
  static_assert(config.mode == SoftmaxMode::SOFTMAX_NORMAL, "SoftMax takes only SOFTMAX_NORMAL on " BELAY_ARCH_NAME);
  RunRoutine(SoftmaxCall{SoftmaxKind::kPlain, ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ, config), dst, src,
                         sharedTmpBuffer, sum, max});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<T>& src,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sum, max, src, belay::detail::StackScratch(),
                                                                  tiling, shapeInfo);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(SoftMax, T);
  RunRoutine(SoftmaxCall{SoftmaxKind::kPlain, ShapeOfSoftmax(src, tiling, shapeInfo, false, config), dst, src,
                         sharedTmpBuffer});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, belay::detail::StackScratch(), tiling, shapeInfo);
}

/// Computes dst = exp(src - inMax) / inSum.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax,
                   const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  static_assert(kTakesSoftmaxTypes<T, S>, "SimpleSoftMax does not take these element types on " BELAY_ARCH_NAME);
  static_assert(config.mode == SoftmaxMode::SOFTMAX_NORMAL,
                "SimpleSoftMax takes only SOFTMAX_NORMAL on " BELAY_ARCH_NAME);
  RunRoutine(SoftmaxCall{SoftmaxKind::kSimple,
                         ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ, config),
                         dst,
                         src,
                         sharedTmpBuffer,
                         {},
                         {},
                         inSum,
                         inMax});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dst, inSum, inMax, src, belay::detail::StackScratch(), tiling, shapeInfo);
}

/// Computes the logarithm of the softmax of each row. The logarithm is to base 10.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(LogSoftMax, T);
  RunRoutine(SoftmaxCall{SoftmaxKind::kLog, ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ), dst, src,
                         sharedTmpBuffer, sum, max});
}

/// Fills with `to` each row whose maximum has the bits `from`, and returns whether there was one.
/// Unless `stepSizeMode` is 0, the maxima are packed.
template <typename T, typename S, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& softMaxRes, const LocalTensor<S>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& shapeInfo) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(AdjustSoftMaxRes, T);
  BELAY_REQUIRE_HALF_OR_FLOAT(AdjustSoftMaxRes, S);
  SoftmaxShape shape = ShapeOfSoftmax(softMaxRes, SoftMaxTiling(), shapeInfo, isDataFormatNZ);
  shape.packs_statistics = stepSizeMode != 0;
  return RunRoutine(AdjustSoftmaxCall{shape, softMaxRes, max, from, Scalar::Of(to)});
}

}  // namespace AscendC
