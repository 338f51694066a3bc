// Scratch sizes, in bytes, for the quantisations and the choices by a mask.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/shape.h"

namespace AscendC {

/// These give the scratch space of AscendQuant: its bounds in bytes, or a multiple of the source's size plus a
/// constant.
///@{
BELAY_TILING_API void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                                  uint32_t& minValue);
BELAY_TILING_API void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf);
///@}
/// These give the scratch space of AscendDequant: its bounds in bytes, or a multiple of the source's size plus a
/// constant.
///@{
BELAY_TILING_API void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                                    uint32_t& minValue);
BELAY_TILING_API void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount,
                                                          uint32_t& extraBuf);
///@}

/// These give the scratch space of AscendAntiQuant: its bounds in bytes, or a multiple of the source's size plus a
/// constant.
///@{
BELAY_TILING_API uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                                       bool isTranspose, TensorDataType inputDataType,
                                                       TensorDataType outputDataType);
BELAY_TILING_API uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                                       bool isTranspose, TensorDataType inputDataType,
                                                       TensorDataType outputDataType);
BELAY_TILING_API void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                                      bool isTranspose, TensorDataType inputDataType,
                                                      TensorDataType outputDataType, uint32_t& maxValue,
                                                      uint32_t& minValue);
BELAY_TILING_API void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                                            bool isTranspose, TensorDataType inputDataType,
                                                            TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                                            uint32_t& extraBuf);
///@}

/// These give the most scratch space that the Select routine uses and the least that it needs, in bytes.
///@{
BELAY_TILING_API uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                              uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                              bool isReuseMask);
BELAY_TILING_API uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                              uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                              bool isReuseMask);
BELAY_TILING_API void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                             uint32_t srcTypeSize, const TensorShape& maskShape, uint32_t maskTypeSize,
                                             bool isReuseMask, uint32_t& maxValue, uint32_t& minValue);
///@}

/// These are the older names of the three calls for Select.
///@{
BELAY_TILING_API uint32_t GetSelectWithBytesMaskMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                                           uint32_t srcTypeSize, const TensorShape& maskShape,
                                                           uint32_t maskTypeSize, bool isReuseMask);
BELAY_TILING_API uint32_t GetSelectWithBytesMaskMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                                           uint32_t srcTypeSize, const TensorShape& maskShape,
                                                           uint32_t maskTypeSize, bool isReuseMask);
BELAY_TILING_API void GetSelectWithBytesMaskMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                                                          uint32_t srcTypeSize, const TensorShape& maskShape,
                                                          uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                                                          uint32_t& minValue);
///@}

/// These give the most scratch space that DropOut uses and the least that it needs, in bytes.
///@{
BELAY_TILING_API uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource);
BELAY_TILING_API uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource);
BELAY_TILING_API void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                              uint32_t& maxValue, uint32_t& minValue);
///@}

}  // namespace AscendC
