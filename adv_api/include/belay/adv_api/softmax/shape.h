// How a call of the Softmax family learns its shape.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/tiling_data/softmax_tiling.h"

namespace AscendC {

/// Rows and columns as stored, and those that hold data. A stored row takes whole 32-byte blocks.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0;
  uint32_t oriSrcM = 0, oriSrcK = 0;
};

/// Whether a row's maximum or sum fills a block, or is one element. Only SoftmaxFlashV2 takes the second.
enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode layout = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(columns), mode(layout) {}

  bool isCheckTiling;
  uint32_t oriSrcM, oriSrcK;  ///< Unless 0, they replace those of the call.
  SoftmaxMode mode;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

}  // namespace AscendC

namespace belay::detail {

struct SoftmaxShape {
  AscendC::SoftMaxShapeInfo info;
  bool is_fractal;  ///< NZ: all rows of 16 columns, then all rows of the next 16.
  bool packs_statistics;
  uint32_t tiled_rows;  ///< 0 if the tiling is for other rows.
};

/// From the first of these that has one: `info`, the tensor's ShapeInfo, the tiling.
template <typename T, typename Tiling>
SoftmaxShape ShapeOfSoftmax(const AscendC::LocalTensor<T>& src, const Tiling& tiling, AscendC::SoftMaxShapeInfo info,
                            bool is_fractal, const AscendC::SoftmaxConfig& config = AscendC::SOFTMAX_DEFAULT_CFG) {
  if (info.srcM == 0 || info.srcK == 0) {
    const AscendC::ShapeInfo shape = src.GetShapeInfo();
    info = shape.shapeDim == 0 ? AscendC::SoftMaxShapeInfo{tiling.srcM, tiling.srcK}
                               : AscendC::SoftMaxShapeInfo{1, 1, 1, 1};
    for (int i = 0; i < shape.shapeDim; ++i) (i + 1 < shape.shapeDim ? info.srcM : info.srcK) *= shape.shape[i];
    for (int i = 0; i < shape.originalShapeDim; ++i)
      (i + 1 < shape.originalShapeDim ? info.oriSrcM : info.oriSrcK) *= shape.originalShape[i];
    if (shape.originalShapeDim == 0) info.oriSrcM = info.oriSrcK = 0;
  }
  if (config.oriSrcM != 0 && config.oriSrcK != 0) {
    info = {is_fractal ? info.srcM : config.oriSrcM,
            RoundUpTo<uint32_t>(config.oriSrcK, is_fractal ? 16 : kBlockBytes / sizeof(T)), config.oriSrcM,
            config.oriSrcK};
  }
  if (info.oriSrcM == 0 || info.oriSrcK == 0) info = {info.srcM, info.srcK, info.srcM, info.srcK};
  return {info, is_fractal, config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,
          tiling.srcK == info.srcK ? tiling.splitM : 0};
}

}  // namespace belay::detail
