// Scratch sizes, in bytes, and tilings for sorting.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/platform.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"
#include "belay/tiling_data/algorithms.h"
#include "belay/tiling_data/top_k.h"

namespace AscendC {

/// These give the bytes of scratch space that Concat and Sort need for `elemCount` scores.
///@{
BELAY_TILING_API uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount,
                                           uint32_t dataTypeSize);
BELAY_TILING_API uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount,
                                         uint32_t dataTypeSize);
///@}

/// Gives scratch space that is enough for the Sort of records, whatever the configuration. The Sort of plain values on
/// dav-3510 needs none.
BELAY_TILING_API void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType,
                                           TensorDataType indexType, bool isReuseSource, const SortConfig& config,
                                           uint32_t& maxValue, uint32_t& minValue);

/// Gives the most scratch space that TopK uses and the least that it needs, for `outter` rows of `inner` elements.
BELAY_TILING_API bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                                           int32_t outter, bool isReuseSource, bool isInitIndex, TopKMode mode,
                                           bool isLargest, uint32_t dataTypeSize, uint32_t& maxValue,
                                           uint32_t& minValue);
BELAY_TILING_API bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource,
                                           bool isInitIndex, TopKMode mode, bool isLargest, TensorDataType dataType,
                                           const TopKConfig& config, uint32_t& maxValue, uint32_t& minValue);
/// Makes the tiling of TopK, or returns false for parameters that it does not take.
BELAY_TILING_API bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter,
                                     int32_t k, uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                                     BELAY_TILING_OUTPUT(TopkTiling) tiling);

}  // namespace AscendC
