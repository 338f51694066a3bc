// Scratch sizes, in bytes, and tilings for the Softmax family. The last axis of a shape is its rows' length.
// The sizes serve both layouts, so they are more than ND rows of float need.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/routines/detail/tiling_output.h"
#include "belay/tiling/shape.h"

namespace AscendC {

/// These give the most scratch space that SoftMax and SimpleSoftMax use, and the least that they need.
///@{
BELAY_TILING_API uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
BELAY_TILING_API uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isReuseSource);
///@}
/// Makes the tiling of SoftMax and SimpleSoftMax, for `localWorkSpaceSize` bytes of scratch space.
BELAY_TILING_API void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                                        BELAY_TILING_OUTPUT(SoftMaxTiling) tiling);

/// These give the bounds of LogSoftMax's scratch space, and make its tiling for `localWorkSpaceSize` bytes.
///@{
BELAY_TILING_API uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                  bool isReuseSource);
BELAY_TILING_API uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                  bool isReuseSource);
BELAY_TILING_API void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                           uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(LogSoftMaxTiling) tiling);
///@}

/// These give the bounds of SoftmaxFlash's scratch space, and make its tiling for `localWorkSpaceSize` bytes.
///@{
BELAY_TILING_API uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                                    bool isReuseSource);
BELAY_TILING_API uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                                    bool isReuseSource);
BELAY_TILING_API void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                             uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling,
                                             bool isUpdate = false);
///@}

/// These give the bounds of SoftmaxFlashV2's scratch space, and make its tiling for `localWorkSpaceSize` bytes. The
/// first type size is that of the rows, and the second that of the statistics.
///@{
BELAY_TILING_API uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                                      uint32_t dataTypeSize2, bool isUpdate, bool isBasicBlock = false,
                                                      bool isFlashOutputBrc = false);
BELAY_TILING_API uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                                      uint32_t dataTypeSize2, bool isUpdate, bool isBasicBlock = false,
                                                      bool isFlashOutputBrc = false);
BELAY_TILING_API void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                               uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                               BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate,
                                               bool isBasicBlock = false, bool isFlashOutputBrc = false);
///@}

/// These give the bounds of SoftmaxFlashV3's scratch space, and make its tiling for `localWorkSpaceSize` bytes.
///@{
BELAY_TILING_API void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                                     uint32_t dataTypeSize2, uint32_t& maxValue, uint32_t& minValue,
                                                     bool isUpdate, bool isBasicBlock = false);
BELAY_TILING_API void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                               uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                               BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate,
                                               bool isBasicBlock = false);
///@}

/// These give the bounds of SoftmaxGrad's scratch space, and make its tiling for `localWorkSpaceSize` bytes.
///@{
BELAY_TILING_API uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                                   bool isReuseSource);
BELAY_TILING_API uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                                   bool isReuseSource);
BELAY_TILING_API void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                            uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling,
                                            bool isFront = false);
///@}

/// Says whether a kernel with this tiling may set `isBasicBlock`.
BELAY_TILING_API bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize = 2);
BELAY_TILING_API bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t dataTypeSize = 2);

}  // namespace AscendC
