// Scratch sizes, in bytes, and tilings for the routines that only move elements.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/platform.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"

namespace AscendC {

BELAY_TILING_API void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                                const TensorShape& srcShape, const TensorShape& dstShape,
                                                uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                                uint32_t& minValue);
BELAY_TILING_API void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);

BELAY_TILING_API void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                          uint32_t& minValue);
BELAY_TILING_API void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape,
                                    uint32_t stackBufferSize, uint32_t typeSize, BELAY_TILING_OUTPUT(PadTiling) tiling);
BELAY_TILING_API void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                            const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                            uint32_t& minValue);
BELAY_TILING_API void UnPadTilingFunc(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      BELAY_TILING_OUTPUT(UnPadTiling) tiling);

}  // namespace AscendC
