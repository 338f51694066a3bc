// Softmax over rows that arrive in pieces. With `isUpdate`, a call continues from the statistics of the pieces before
// it, and `expMax` receives the factor by which their results must be scaled. An output may be the matching input.
#pragma once

#include "belay/adv_api/detail/softmax_calls.h"
#include "belay/tiling_data/device_scratch.h"

namespace AscendC {

/// Computes the softmax of this piece, divided by the sum of all pieces so far.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false, typename S>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<S>& inSum,
                  const LocalTensor<S>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                  bool isUpdate = false, const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  static_assert(kTakesSoftmaxTypes<T, S>, "SoftmaxFlash does not take these element types on " BELAY_ARCH_NAME);
  RunRoutine(SoftmaxCall{SoftmaxKind::kFlash, ShapeOfSoftmax(src, tiling, shapeInfo, false), dst, src, sharedTmpBuffer,
                         sum, max, inSum, inMax, isUpdate, expMax});
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false, typename S>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<S>& inSum,
                  const LocalTensor<S>& inMax, const SoftMaxTiling& tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxFlash<T, isReuseSource, isBasicBlock>(dst, sum, max, src, expMax, inSum, inMax, belay::detail::StackScratch(),
                                               tiling, isUpdate, shapeInfo);
}

/// Computes dst = exp(src - max). The division by `expSum` is left to the caller.
template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<S>& expSum, const LocalTensor<S>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<S>& inExpSum,
                    const LocalTensor<S>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  static_assert(kTakesSoftmaxTypes<T, S>, "SoftmaxFlashV2 does not take these element types on " BELAY_ARCH_NAME);
  RunRoutine(SoftmaxCall{SoftmaxKind::kFlashV2, ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ, config), dst,
                         src, sharedTmpBuffer, expSum, max, inExpSum, inMax, isUpdate, expMax});
}

template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, typename S>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<S>& expSum, const LocalTensor<S>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<S>& inExpSum,
                    const LocalTensor<S>& inMax, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dst, expSum, max, src, expMax, inExpSum, inMax, belay::detail::StackScratch(), tiling, shapeInfo);
}

/// With `isUpdate`, also stores the maximum of this piece alone in `outReduceMax`.
template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax, const LocalTensor<T>& expSum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inExpSum, const LocalTensor<T>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(SoftmaxFlashV2, T);
  static_assert(config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC && !isDataFormatNZ,
                "SoftmaxFlashV2 stores outReduceMax only for ND rows with SOFTMAX_OUTPUT_WITHOUT_BRC");
  RunRoutine(SoftmaxCall{SoftmaxKind::kFlashV2, ShapeOfSoftmax(src, tiling, shapeInfo, isDataFormatNZ, config), dst,
                         src, sharedTmpBuffer, expSum, max, inExpSum, inMax, isUpdate, expMax, outReduceMax});
}

template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax, const LocalTensor<T>& expSum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<T>& inExpSum, const LocalTensor<T>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shapeInfo = {}) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dst, outReduceMax, expSum, max, src, expMax, inExpSum, inMax, belay::detail::StackScratch(), tiling, shapeInfo);
}

/// Makes the tiling of SoftmaxFlashV2 inside a kernel. The two type sizes and the scratch space are in bytes.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  using namespace belay::detail;
  const RowScratch need = {device_scratch::FlashV2Row(shapeInfo.srcK, dataTypeSize1, dataTypeSize2)};
  return TileSoftmax<SoftMaxTiling>(shapeInfo.srcM, shapeInfo.srcK, dataTypeSize2, need, localWorkSpaceSize);
}

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
  uint32_t loopCnt = 1;  ///< The number of this piece, from 1.
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375;
};

/// Is SoftmaxFlashV2 for rows that the caller has shifted by `alpha` times the mean of each eighth. Rows are unpadded,
/// and hold a multiple of 64 elements that is at least 512.
template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                    const SoftMaxParams& params) {
  using namespace belay::detail;
  static_assert(std::is_same_v<T, half> && std::is_same_v<U, float> && !isDataFormatNZ,
                "SoftmaxFlashV3 takes only ND rows of half, with float statistics");
  const SoftmaxShape shape =
      ShapeOfSoftmax(src, tiling, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, false);
  RunRoutine(SoftmaxFlashV3Call{
      {SoftmaxKind::kFlashV2, shape, dst, src, sharedTmpBuffer, expSum, max, inExpSum, inMax, isUpdate, expMax},
      mean,
      inMean,
      params.loopCnt,
      params.splitMeanCnt,
      params.alpha});
}

template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,
                    const SoftMaxTiling& tiling, const SoftMaxParams& params) {
  SoftmaxFlashV3<T, U, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dst, mean, expSum, max, src, expMax, inMean, inExpSum, inMax, belay::detail::StackScratch(), tiling, params);
}

}  // namespace AscendC
