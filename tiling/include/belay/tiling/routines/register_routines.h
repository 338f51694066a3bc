// The scratch space of the routines that only dav-3510 has. Belay computes them without any. Those that the vendor's
// library gives some report one block, so that a buffer of that size can be made.
#pragma once

#include "belay/tiling/routines/functions.h"
#include "belay/tiling_data/algorithms.h"

namespace belay::detail {

inline void SizeUnusedScratch(const char* function, const ge::Shape& shape, uint32_t bytes, uint32_t& max_bytes,
                              uint32_t& min_bytes) {
  const FunctionScratch need = {0, bytes};
  SizeFunctionScratch(function, {need, need}, shape, sizeof(float), false, max_bytes, min_bytes);
}

}  // namespace belay::detail

#define BELAY_UNUSED_SCRATCH(bytes) belay::detail::SizeUnusedScratch(__func__, srcShape, bytes, maxValue, minValue)

/// The variable arguments are the parameters that come first.
#define BELAY_SCRATCH_QUERIES(Name, bytes, ...)                                                             \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape& srcShape, uint32_t /*typeSize*/,      \
                                       bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {    \
    BELAY_UNUSED_SCRATCH(bytes);                                                                            \
  }                                                                                                         \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t /*typeSize*/, uint32_t& maxLiveNodeCount, \
                                             uint32_t& extraBuf) {                                          \
    maxLiveNodeCount = 0, extraBuf = (bytes);                                                               \
  }
#define BELAY_PLATFORM_QUERIES(Name, bytes) \
  BELAY_SCRATCH_QUERIES(Name, bytes, const platform_ascendc::PlatformAscendC&, )

namespace AscendC {

BELAY_PLATFORM_QUERIES(BitwiseAnd, 0)
BELAY_PLATFORM_QUERIES(BitwiseNot, 0)
BELAY_PLATFORM_QUERIES(BitwiseOr, 0)
BELAY_PLATFORM_QUERIES(BitwiseXor, 0)
BELAY_PLATFORM_QUERIES(Fma, 0)
BELAY_PLATFORM_QUERIES(IsInf, 0)
BELAY_PLATFORM_QUERIES(IsNan, 0)
BELAY_PLATFORM_QUERIES(LogicalAnd, 0)
BELAY_PLATFORM_QUERIES(LogicalAnds, 0)
BELAY_PLATFORM_QUERIES(LogicalNot, 0)
BELAY_PLATFORM_QUERIES(LogicalOr, 0)
BELAY_PLATFORM_QUERIES(LogicalOrs, 0)
BELAY_PLATFORM_QUERIES(LogicalXor, 0)
BELAY_PLATFORM_QUERIES(Rint, 0)
BELAY_PLATFORM_QUERIES(Where, 0)
BELAY_PLATFORM_QUERIES(SinCos, belay::detail::kBlockBytes)
BELAY_SCRATCH_QUERIES(Sin, belay::detail::kBlockBytes, const SinConfig&, )
BELAY_SCRATCH_QUERIES(Cos, belay::detail::kBlockBytes, const CosConfig&, )
BELAY_SCRATCH_QUERIES(Hypot, belay::detail::kBlockBytes, )

inline void GetQuantizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                     uint32_t& minValue) {
  BELAY_UNUSED_SCRATCH(belay::detail::kBlockBytes);
}

inline void GetDequantizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                       uint32_t& minValue) {
  BELAY_UNUSED_SCRATCH(belay::detail::kBlockBytes);
}

inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& /*scaleShape*/,
                                         bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                         TensorDataType /*outputDataType*/, uint32_t& maxValue, uint32_t& minValue) {
  BELAY_UNUSED_SCRATCH(belay::detail::kBlockBytes);
}

inline void GetQuantizeTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 0, extraBuf = belay::detail::kBlockBytes;
}

inline void GetDequantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/, uint32_t& maxLiveNodeCount,
                                             uint32_t& extraBuf) {
  GetQuantizeTmpBufferFactorSize(maxLiveNodeCount, extraBuf);
}

inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                               TensorDataType /*inputDataType*/, TensorDataType /*outputDataType*/,
                                               uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetQuantizeTmpBufferFactorSize(maxLiveNodeCount, extraBuf);
}

}  // namespace AscendC

#undef BELAY_PLATFORM_QUERIES
#undef BELAY_SCRATCH_QUERIES
#undef BELAY_UNUSED_SCRATCH
