// Scratch sizes, in bytes, for the reductions and running sums.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/shape.h"
#include "belay/tiling_data/reduce_pattern.h"

namespace AscendC {

/// Each gives the most scratch space that its reduction uses and the least that it needs, in bytes.
///@{
BELAY_TILING_API void GetReduceSumMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceMeanMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                 ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                 uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceProdMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                 ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                 uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceMaxMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceMinMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceAnyMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetReduceAllMaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType,
                                                ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
///@}

/// Gives the bounds of Sum's scratch space, for rows of `n` elements.
BELAY_TILING_API void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                          uint32_t& minValue);
/// These give the scratch space of Mean: its bounds for rows of `n` elements, or a multiple of the source's size plus a
/// constant.
///@{
BELAY_TILING_API void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource,
                                           uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf);
///@}
/// Gives the bounds of ReduceXorSum's scratch space.
BELAY_TILING_API void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                   uint32_t& maxValue, uint32_t& minValue);
/// Gives the bounds of CumSum's scratch space.
BELAY_TILING_API void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis,
                                             bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);

}  // namespace AscendC
