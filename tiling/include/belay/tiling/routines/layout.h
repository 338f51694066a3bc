// Scratch sizes, in bytes, and tilings for the routines that only move elements.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/platform.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"
#include "belay/tiling_data/trans_data.h"

// Host code names these too. Where basic_api is included, its own take their place.
#ifndef __CCE__
namespace belay::detail::host_constants {
inline constexpr uint32_t BLOCK_CUBE = 16, ONE_BLK_SIZE = 32, CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
}
namespace AscendC {
using namespace belay::detail::host_constants;
}
#endif

namespace AscendC {

/// Gives the bounds of Broadcast's scratch space.
BELAY_TILING_API void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                                const TensorShape& srcShape, const TensorShape& dstShape,
                                                uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                                uint32_t& minValue);
/// These give the bounds of Arange's scratch space, under its two names.
///@{
BELAY_TILING_API void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);
///@}

/// Gives the bounds of Pad's scratch space.
BELAY_TILING_API void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                          uint32_t& minValue);
/// Makes the tiling of Pad, for `stackBufferSize` bytes of scratch space.
BELAY_TILING_API void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape,
                                    uint32_t stackBufferSize, uint32_t typeSize, BELAY_TILING_OUTPUT(PadTiling) tiling);
/// Gives the bounds of UnPad's scratch space.
BELAY_TILING_API void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                            const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                            uint32_t& minValue);
/// Makes the tiling of UnPad, for `stackBufferSize` bytes of scratch space.
BELAY_TILING_API void UnPadTilingFunc(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      BELAY_TILING_OUTPUT(UnPadTiling) tiling);

/// Gives the bounds of Transpose's scratch space. `transposeType` is a TransposeType. The shape is [H, W] for type 7,
/// and [B, N, S, H / N] for types 1 to 6.
BELAY_TILING_API void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeType,
                                                uint32_t& maxValue, uint32_t& minValue);
/// Makes the tiling of Transpose, for the same shape and type.
BELAY_TILING_API void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                             uint32_t transposeType,
                                             BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling);
/// These are the older names of the two calls for Transpose.
///@{
BELAY_TILING_API void GetConfusionTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                         uint32_t transposeType, uint32_t& maxValue,
                                                         uint32_t& minValue);
BELAY_TILING_API void GetConfusionTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                      uint32_t typeSize, uint32_t transposeType,
                                                      BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling);
///@}
/// Makes the tiling of the Transpose that only swaps the two axes of a matrix.
BELAY_TILING_API void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                          uint32_t typeSize,
                                                          BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling);

/// Gives the bounds of TransData's scratch space, or returns false for shapes that it does not take.
BELAY_TILING_API bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                                const TensorShape& srcShape, const TensorShape& dstShape,
                                                TensorDataType dataType, const TransDataConfig& config,
                                                uint32_t& maxValue, uint32_t& minValue);

}  // namespace AscendC
