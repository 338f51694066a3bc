// Scratch sizes, in bytes, and tilings for the normalisations. A tiling is all zero if its function refuses.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"

namespace AscendC {

/// The shape is [B, S, stored H, original H].
BELAY_TILING_API void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, BELAY_TILING_OUTPUT(LayerNormTiling) tiling);
BELAY_TILING_API void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                uint32_t typeSize, bool isReuseSource,
                                                BELAY_TILING_OUTPUT(LayerNormTiling) tiling);
BELAY_TILING_API void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                    uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                   uint32_t typeSize, bool isReuseSource,
                                                   BELAY_TILING_OUTPUT(LayerNormGradTiling) tiling);
BELAY_TILING_API void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                        bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                                       uint32_t typeSize, bool isReuseSource,
                                                       BELAY_TILING_OUTPUT(LayerNormGradBetaTiling) tiling);

/// The shape is [A, R].
BELAY_TILING_API void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                                                uint32_t& minValue);
BELAY_TILING_API void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, bool isComputeRstd,
                                               BELAY_TILING_OUTPUT(LayerNormSeparateTiling) tiling);
BELAY_TILING_API void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU, uint32_t typeSize,
                                                bool isReuseSource, bool isComputeRstd, bool isOnlyOutput,
                                                uint32_t& maxValue, uint32_t& minValue);

/// Both shapes are [B, S, H].
BELAY_TILING_API bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                               bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                            uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                            bool isBasicBlock, BELAY_TILING_OUTPUT(DeepNormTiling) tiling);
BELAY_TILING_API bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                              uint32_t& minValue, bool isBasicBlock = false);
BELAY_TILING_API bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                           uint32_t stackBufferSize, uint32_t typeSize,
                                           BELAY_TILING_OUTPUT(RmsNormTiling) tiling, bool isBasicBlock = false);
BELAY_TILING_API bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                                uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                                uint32_t& minValue, bool isBasicBlock = false);
BELAY_TILING_API bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                               uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                               BELAY_TILING_OUTPUT(BatchNormTiling) tiling, bool isBasicBlock = false);

/// The shape is [N, C, H, W].
BELAY_TILING_API void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                                uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue);
BELAY_TILING_API void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                               bool isReuseSource, uint32_t groupNum,
                                               BELAY_TILING_OUTPUT(GroupNormTiling) tiling);

BELAY_TILING_API void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t typeSizeU,
                                                    bool isReuseSource, bool isInplace, uint32_t& maxValue,
                                                    uint32_t& minValue);
BELAY_TILING_API void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                      bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);

}  // namespace AscendC
