// The tilings of the convolutions, and the formats of their operands. docs/convolution.md says which fields are filled.
#pragma once

#include "belay/tiling_data/define.h"

namespace ConvCommonApi {

enum class ConvFormat : uint32_t {
  ND,
  NCHW,
  NHWC,
  HWCN,
  DHWNC,
  DHWCN,
  NDHWC,
  NCDHW,
  NC1HWC0,
  NDC1HWC0,
  FRACTAL_Z_3D,
  MAX
};

}  // namespace ConvCommonApi

// clang-format off
#define BELAY_CONV3D_FIELDS(F)                                                                                        \
  F(uint64_t, orgDo) F(uint32_t, orgCo) F(uint64_t, orgHo) F(uint64_t, orgWo) F(uint64_t, orgDi) F(uint32_t, orgCi)   \
  F(uint64_t, orgHi) F(uint64_t, orgWi) F(uint32_t, kernelD) F(uint32_t, kernelH) F(uint32_t, kernelW)                \
  F(uint64_t, singleCoreDo) F(uint32_t, singleCoreCo) F(uint64_t, singleCoreM) F(uint32_t, singleCoreGroupOpt)        \
  F(uint32_t, groups) F(uint32_t, strideH) F(uint32_t, strideW) F(uint32_t, strideD) F(uint32_t, dilationH)           \
  F(uint32_t, dilationW) F(uint32_t, dilationD) F(uint32_t, padHead) F(uint32_t, padTail) F(uint32_t, padUp)          \
  F(uint32_t, padDown) F(uint32_t, padLeft) F(uint32_t, padRight) F(uint32_t, mL0) F(uint32_t, kL0) F(uint32_t, nL0)  \
  F(uint32_t, kAL1) F(uint32_t, kAL1Tail) F(uint32_t, kBL1) F(uint32_t, kBL1Tail) F(uint32_t, nBL1)                   \
  F(uint32_t, mAL1) F(uint32_t, kBL1DivK0) F(uint32_t, kBL1TailDivK0) F(uint32_t, nBL1DivnL0)                         \
  F(uint32_t, mAL1DivmL0) F(uint32_t, cin1InAL1) F(uint32_t, cin1InAL1Tail) F(uint32_t, nL0xk0)                       \
  F(uint64_t, kL0xorgCoAlignN0) F(uint64_t, kernelHxkernelW) F(uint64_t, cin1xOriHixOriWixk0)                         \
  F(uint64_t, oriHixOriWixk0) F(uint64_t, oriWixk0) F(uint64_t, orgHixWi) F(uint64_t, orgHoxWo)                       \
  F(uint32_t, pBufferFlag) F(uint32_t, groupOpt) F(uint32_t, cinOpt) F(uint32_t, coutOpt) F(int8_t, offsetx)          \
  F(uint8_t, bl1FullLoad) F(uint8_t, al1FullLoad) F(uint8_t, bl1BypassFlag) F(uint8_t, iterateMNOrder)                \
  F(uint8_t, biasFullLoadFlag) F(uint8_t, fixpParamsFullLoadFlag) F(uint8_t, hf32Enable) F(uint8_t, hf32TransMode)    \
  F(uint8_t, resvered1) F(uint16_t, resvered2) F(uint32_t, resvered3)
#define BELAY_CONV3D_INPUT_FIELDS(F)                                                                                  \
  F(uint32_t, batch) F(uint32_t, cin) F(uint32_t, cout) F(uint32_t, cout1) F(uint32_t, cin1) F(uint32_t, cout1G)      \
  F(uint32_t, cin1G) F(uint32_t, c0) F(uint32_t, c0Bits) F(uint32_t, dout) F(uint32_t, ho) F(uint32_t, wo)            \
  F(uint32_t, di) F(uint32_t, hi) F(uint32_t, wi) F(uint32_t, dk) F(uint32_t, hk) F(uint32_t, wk) F(uint32_t, group)  \
  F(uint32_t, strideD) F(uint32_t, strideH) F(uint32_t, strideW) F(uint32_t, padFront) F(uint32_t, padBack)           \
  F(uint32_t, padUp) F(uint32_t, padDown) F(uint32_t, padLeft) F(uint32_t, padRight) F(uint32_t, backpropPadTail)     \
  F(uint32_t, backpropPadUp) F(uint32_t, backpropPadDown) F(uint32_t, backpropPadLeft) F(uint32_t, backpropPadRight)  \
  F(uint32_t, dilationD) F(uint32_t, dilationH) F(uint32_t, dilationW) F(uint32_t, al0Pbuffer)                        \
  F(uint32_t, bl0Pbuffer) F(uint32_t, cl0Pbuffer) F(uint32_t, al1Pbuffer) F(uint32_t, bl1Pbuffer)                     \
  F(uint32_t, singleCoreGroup) F(uint32_t, singleCoreCout) F(uint32_t, singleCoreCout1) F(uint32_t, singleCoreCin1)   \
  F(uint32_t, singleCoreDin) F(uint32_t, singleCoreHo) F(uint32_t, baseM) F(uint32_t, baseK) F(uint32_t, baseN)       \
  F(uint32_t, baseD) F(uint32_t, baseBatch) F(uint32_t, baseGroup) F(uint32_t, stepM) F(uint32_t, stepN)              \
  F(uint32_t, stepKa) F(uint32_t, stepKb) F(uint32_t, stepBatch) F(uint32_t, stepGroup) F(uint32_t, iterateOrder)     \
  F(int32_t, hf32Flag) F(int32_t, initOutputFlag) F(int32_t, reserved) F(uint64_t, singleCoreBatch)                   \
  F(uint64_t, singleCoreM) F(uint64_t, singleCoreCin)
#define BELAY_CONV3D_FILTER_FIELDS(F)                                                                                 \
  F(uint32_t, batch) F(uint32_t, cin) F(uint32_t, cout) F(uint32_t, cin1G) F(uint32_t, cout1G) F(uint32_t, dout)      \
  F(uint32_t, ho) F(uint32_t, wo) F(uint32_t, di) F(uint32_t, hi) F(uint32_t, wi) F(uint32_t, dk) F(uint32_t, hk)     \
  F(uint32_t, wk) F(uint32_t, group) F(uint32_t, strideD) F(uint32_t, strideH) F(uint32_t, strideW)                   \
  F(uint32_t, padFront) F(uint32_t, padBack) F(uint32_t, padUp) F(uint32_t, padDown) F(uint32_t, padLeft)             \
  F(uint32_t, padRight) F(uint32_t, dilationD) F(uint32_t, dilationH) F(uint32_t, dilationW)                          \
  F(uint32_t, channelSize) F(uint32_t, al0Pbuffer) F(uint32_t, bl0Pbuffer) F(uint32_t, cl0Pbuffer)                    \
  F(uint32_t, al1Pbuffer) F(uint32_t, bl1Pbuffer) F(uint32_t, baseM) F(uint32_t, baseK) F(uint32_t, baseN)            \
  F(uint32_t, m0) F(uint32_t, k0) F(uint32_t, n0) F(uint32_t, stepM) F(uint32_t, stepN) F(uint32_t, stepKa)           \
  F(uint32_t, stepKb) F(uint32_t, iterateOrder) F(uint32_t, bl1Bound) F(uint32_t, hf32Flag)                           \
  F(uint32_t, singleCoreDk) F(uint32_t, singleCoreGroup) F(uint32_t, singleCoreCout) F(uint32_t, singleCoreHo)        \
  F(uint64_t, singleCoreBatch) F(uint64_t, singleCoreCin)
#define BELAY_CONV3D_FILTER_PARAMS_FIELDS(F)                                                                          \
  F(uint32_t, totalL1Size)
#define BELAY_CONV3D_FILTER_BLOCK_FIELDS(F)                                                                           \
  F(uint32_t, singleCoreM) F(uint32_t, singleCoreN) F(uint32_t, singleCoreK)
#define BELAY_CONV3D_INPUT_PARTS(F)                                                                                   \
  F(TConv3DBackpropInputTiling, conv3DDxTiling)
#define BELAY_CONV3D_FILTER_PARTS(F)                                                                                  \
  F(Conv3DBpFilterParams, params) F(TConv3DBpFilterTiling, dwTiling)                                                  \
  F(TConv3DBpFilterBasicBlockTiling, basicBlockTiling)

BELAY_TILING_DATA(TConv3DApiTiling, BELAY_CONV3D_FIELDS)
BELAY_TILING_DATA(TConv3DBackpropInputTiling, BELAY_CONV3D_INPUT_FIELDS)
BELAY_TILING_DATA(TConv3DBpFilterTiling, BELAY_CONV3D_FILTER_FIELDS)
BELAY_TILING_DATA(Conv3DBpFilterParams, BELAY_CONV3D_FILTER_PARAMS_FIELDS)
BELAY_TILING_DATA(TConv3DBpFilterBasicBlockTiling, BELAY_CONV3D_FILTER_BLOCK_FIELDS)
BELAY_NESTED_TILING_DATA(Conv3DBackpropInputTilingData, BELAY_CONV3D_INPUT_PARTS)
BELAY_NESTED_TILING_DATA(Conv3DBackpropFilterTilingData, BELAY_CONV3D_FILTER_PARTS)
// clang-format on
