// Scratch sizes, in bytes, and tilings for the normalisations. A tiling is all zero if its function refuses.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"

namespace AscendC {

/// Gives the bounds of LayerNorm's scratch space. The shape is [B, S, stored H, original H].
BELAY_TILING_API void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
/// Both make the tiling of LayerNorm, for `stackBufferSize` bytes of scratch space. The second is the older spelling.
///@{
BELAY_TILING_API void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormTiling) tiling);
BELAY_TILING_API void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                uint32_t typeSize, bool isReuseSource,
                                                BELAY_TILING_OUTPUT(LayerNormTiling) tiling);
///@}
/// These give the bounds of LayerNormGrad's scratch space, and make its tiling for `stackBufferSize` bytes.
///@{
BELAY_TILING_API void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                    uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                   uint32_t typeSize, bool isReuseSource,
                                                   BELAY_TILING_OUTPUT(LayerNormGradTiling) tiling);
///@}
/// These give the bounds of LayerNormGradBeta's scratch space, and make its tiling for `stackBufferSize` bytes.
///@{
BELAY_TILING_API void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                        bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                       uint32_t typeSize, bool isReuseSource,
                                                       BELAY_TILING_OUTPUT(LayerNormGradBetaTiling) tiling);
///@}

/// The shape is [A, R].
BELAY_TILING_API void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                                                uint32_t& minValue);
BELAY_TILING_API void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, bool isComputeRstd,
                                               BELAY_TILING_OUTPUT(LayerNormSeparateTiling) tiling);
/// Gives the bounds of Normalize's scratch space.
BELAY_TILING_API void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU, uint32_t typeSize,
                                                bool isReuseSource, bool isComputeRstd, bool isOnlyOutput,
                                                uint32_t& maxValue, uint32_t& minValue);

/// These give the bounds of DeepNorm's scratch space, and make its tiling for `stackBufferSize` bytes. Both shapes are
/// [B, S, H].
///@{
BELAY_TILING_API bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                               bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                            uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                            bool isBasicBlock, BELAY_TILING_OUTPUT(DeepNormTiling) tiling);
///@}
/// These give the bounds of RmsNorm's scratch space, and make its tiling for `stackBufferSize` bytes.
///@{
BELAY_TILING_API bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                              uint32_t& minValue, bool isBasicBlock = false);
BELAY_TILING_API bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                           uint32_t stackBufferSize, uint32_t typeSize,
                                           BELAY_TILING_OUTPUT(RmsNormTiling) tiling, bool isBasicBlock = false);
///@}
/// These give the bounds of BatchNorm's scratch space, and make its tiling for `stackBufferSize` bytes.
///@{
BELAY_TILING_API bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                                uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                                uint32_t& minValue, bool isBasicBlock = false);
BELAY_TILING_API bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                               uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                               BELAY_TILING_OUTPUT(BatchNormTiling) tiling, bool isBasicBlock = false);
///@}

/// These give the bounds of GroupNorm's scratch space, and make its tiling for `stackBufferSize` bytes. The shape is
/// [N, C, H, W].
///@{
BELAY_TILING_API void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, uint32_t groupNum,
                                               BELAY_TILING_OUTPUT(GroupNormTiling) tiling);
///@}

/// These give the bounds of the scratch space of WelfordUpdate and of WelfordFinalize.
///@{
BELAY_TILING_API void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t typeSizeU,
                                                    bool isReuseSource, bool isInplace, uint32_t& maxValue,
                                                    uint32_t& minValue);
BELAY_TILING_API void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                      bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
///@}

}  // namespace AscendC
