// The scratch space of the routines that only dav-3510 has. Most work in its registers alone, and need none.
#pragma once

#include "belay/tiling/routines/elementwise.h"
#include "belay/tiling/routines/functions.h"
#include "belay/tiling_data/algorithms.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

/// A null `bytes_for` stands for no scratch space.
BELAY_TILING_API void SizeScratchByCount(const char* function, const ge::Shape& shape,
                                         uint64_t (*bytes_for)(uint64_t count), uint32_t& max_bytes,
                                         uint32_t& min_bytes);

}  // namespace belay::detail

/// `reduces_radians` says whether the routine needs the room of RADIAN_REDUCTION, or none. The variable arguments are
/// the parameters that come first.
#define BELAY_SCRATCH_QUERIES(Name, reduces_radians, ...)                                                \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape& srcShape, uint32_t /*typeSize*/,   \
                                       bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) { \
    const auto bytes_for = (reduces_radians) ? belay::detail::device_scratch::RadianReduction : nullptr; \
    belay::detail::SizeScratchByCount(__func__, srcShape, bytes_for, maxValue, minValue);                \
  }                                                                                                      \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t typeSize, uint32_t& maxLiveNodeCount,  \
                                             uint32_t& extraBuf) {                                       \
    const bool is_float = typeSize == sizeof(float);                                                     \
    maxLiveNodeCount = !(reduces_radians) ? 0 : is_float ? 2 : 4;                                        \
    extraBuf = (reduces_radians) && is_float ? belay::detail::kBlockBytes : 0;                           \
  }
#define BELAY_PLATFORM_QUERIES(Name, reduces_radians) \
  BELAY_SCRATCH_QUERIES(Name, reduces_radians, const platform_ascendc::PlatformAscendC&, )

namespace AscendC {

namespace experimental {
/// These give 0, since BesselI0 needs no scratch space.
BELAY_SCRATCH_QUERIES(BesselI0, false, )
}  // namespace experimental

/// These give 0, since their routines need no scratch space.
///@{
BELAY_PLATFORM_QUERIES(BitwiseAnd, false)
BELAY_PLATFORM_QUERIES(BitwiseNot, false)
BELAY_PLATFORM_QUERIES(BitwiseOr, false)
BELAY_PLATFORM_QUERIES(BitwiseXor, false)
BELAY_PLATFORM_QUERIES(Fma, false)
BELAY_PLATFORM_QUERIES(IsInf, false)
BELAY_PLATFORM_QUERIES(IsNan, false)
BELAY_PLATFORM_QUERIES(LogicalAnd, false)
BELAY_PLATFORM_QUERIES(LogicalAnds, false)
BELAY_PLATFORM_QUERIES(LogicalNot, false)
BELAY_PLATFORM_QUERIES(LogicalOr, false)
BELAY_PLATFORM_QUERIES(LogicalOrs, false)
BELAY_PLATFORM_QUERIES(LogicalXor, false)
BELAY_PLATFORM_QUERIES(Rint, false)
BELAY_PLATFORM_QUERIES(Where, false)
///@}
/// These give the scratch space of SinCos, and of Sin and Cos with RADIAN_REDUCTION: its bounds in bytes, or a multiple
/// of the source's size plus a constant.
///@{
BELAY_PLATFORM_QUERIES(SinCos, true)
BELAY_SCRATCH_QUERIES(Sin, config.algo == SinAlgo::RADIAN_REDUCTION, const SinConfig& config, )
BELAY_SCRATCH_QUERIES(Cos, config.algo == CosAlgo::RADIAN_REDUCTION, const CosConfig& config, )
///@}
/// These give 0, since Hypot needs no scratch space.
BELAY_SCRATCH_QUERIES(Hypot, false, )

/// These give the most scratch space that Quantize, Dequantize and AntiQuantize use and the least that they need, in
/// bytes.
///@{
inline void GetQuantizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                     uint32_t& minValue) {
  GetAscendQuantMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}

inline void GetDequantizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                       uint32_t& minValue) {
  GetAscendDequantMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}

inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& /*scaleShape*/,
                                         bool /*isTranspose*/, TensorDataType /*inputDataType*/,
                                         TensorDataType /*outputDataType*/, uint32_t& maxValue, uint32_t& minValue) {
  belay::detail::SizeScratchByCount(__func__, srcShape, nullptr, maxValue, minValue);
}
///@}

/// These give the same as a multiple of the source's size, plus `extraBuf` bytes.
///@{
inline void GetQuantizeTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetAscendQuantTmpBufferFactorSize(maxLiveNodeCount, extraBuf);
}

inline void GetDequantizeTmpBufferFactorSize(const TensorShape& srcShape, uint32_t& maxLiveNodeCount,
                                             uint32_t& extraBuf) {
  GetAscendDequantTmpBufferFactorSize(srcShape, maxLiveNodeCount, extraBuf);
}

inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/, const TensorShape& /*scaleShape*/,
                                               TensorDataType /*inputDataType*/, TensorDataType /*outputDataType*/,
                                               uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = extraBuf = 0;
}
///@}

}  // namespace AscendC

#undef BELAY_PLATFORM_QUERIES
#undef BELAY_SCRATCH_QUERIES
