// The scratch space of the element-wise functions, in bytes. A call needs `minValue`, and uses no more than `maxValue`.
// A factor query gives the same need as a multiple of the source's size, plus a constant.
//
// For a shape that is empty, negative or too large, every host function of the library logs why and gives zeros.
#pragma once

#include "belay/tiling/export.h"
#include "belay/tiling/platform.h"
#include "belay/tiling/shape.h"
#include "belay/tiling_data/function_scratch.h"

namespace belay::detail {

BELAY_TILING_API bool SizeFunctionScratch(const char* function, const FunctionScratchByType& need,
                                          const ge::Shape& shape, uint32_t type_size, bool reuses_source,
                                          uint32_t& max_bytes, uint32_t& min_bytes);
BELAY_TILING_API void FactorFunctionScratch(const char* function, const FunctionScratchByType& need, uint32_t type_size,
                                            uint32_t& factor, uint32_t& extra_bytes);

}  // namespace belay::detail

#define BELAY_SIZE_OF(Name, shape, reuses_source)                                                                     \
  belay::detail::SizeFunctionScratch(__func__, belay::detail::function_scratch::Name, shape, typeSize, reuses_source, \
                                     maxValue, minValue)
#define BELAY_FACTOR_OF(Name)                                                                                       \
  belay::detail::FactorFunctionScratch(__func__, belay::detail::function_scratch::Name, typeSize, maxLiveNodeCount, \
                                       extraBuf)

#define BELAY_FACTOR_QUERY(Name)                                                                                  \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    BELAY_FACTOR_OF(k##Name);                                                                                     \
  }

#define BELAY_SIZE_QUERY(Result, Query, Name)                                                                 \
  inline Result Query(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, \
                      uint32_t& minValue) {                                                                   \
    return static_cast<Result>(BELAY_SIZE_OF(k##Name, srcShape, isReuseSource));                              \
  }

#define BELAY_SCRATCH_QUERIES(Name)                      \
  BELAY_SIZE_QUERY(void, Get##Name##MaxMinTmpSize, Name) \
  BELAY_FACTOR_QUERY(Name)

namespace AscendC {

/// For each routine, Get...MaxMinTmpSize or Get...TmpSize gives the most scratch space that it uses and the least that
/// it needs, in bytes. Get...TmpBufferFactorSize gives the need as a multiple of the source's size, plus `extraBuf`
/// bytes. The checker reports a call that has less than the least.
///@{
BELAY_SCRATCH_QUERIES(Acos)
BELAY_SCRATCH_QUERIES(Acosh)
BELAY_SCRATCH_QUERIES(Asin)
BELAY_SCRATCH_QUERIES(Asinh)
BELAY_SCRATCH_QUERIES(Atan)
BELAY_SCRATCH_QUERIES(Atanh)
BELAY_SCRATCH_QUERIES(Axpy)
BELAY_SCRATCH_QUERIES(Ceil)
BELAY_SCRATCH_QUERIES(Clamp)
BELAY_SCRATCH_QUERIES(Cos)
BELAY_SCRATCH_QUERIES(Cosh)
BELAY_SCRATCH_QUERIES(Digamma)
BELAY_SCRATCH_QUERIES(Erf)
BELAY_SCRATCH_QUERIES(Erfc)
BELAY_SCRATCH_QUERIES(Floor)
BELAY_SCRATCH_QUERIES(Fmod)
BELAY_SCRATCH_QUERIES(Frac)
BELAY_SCRATCH_QUERIES(GeGLU)
BELAY_SCRATCH_QUERIES(Lgamma)
BELAY_SCRATCH_QUERIES(Log)
BELAY_SCRATCH_QUERIES(Log10)
BELAY_SCRATCH_QUERIES(Log2)
BELAY_SCRATCH_QUERIES(ReGlu)
BELAY_SCRATCH_QUERIES(Sigmoid)
BELAY_SCRATCH_QUERIES(Sign)
BELAY_SCRATCH_QUERIES(Sin)
BELAY_SCRATCH_QUERIES(Sinh)
BELAY_SCRATCH_QUERIES(Tan)
BELAY_SCRATCH_QUERIES(Tanh)
BELAY_SCRATCH_QUERIES(Trunc)
BELAY_SCRATCH_QUERIES(Xor)
BELAY_SIZE_QUERY(bool, GetExpMaxMinTmpSize, Exp)
BELAY_SIZE_QUERY(void, GetSiluTmpSize, Silu)
BELAY_SIZE_QUERY(void, GetSwishTmpSize, Swish)
BELAY_FACTOR_QUERY(Exp)
BELAY_FACTOR_QUERY(SwiGLU)
///@}

/// Gives the most scratch space that SwiGLU uses and the least that it needs, in bytes.
inline void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool isReuseSource) {
  BELAY_SIZE_OF(kSwiGLU, srcShape, isReuseSource);
}

/// These give the most scratch space that the Gelu forms use and the least that they need, in bytes.
///@{
inline void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue) {
  BELAY_SIZE_OF(kGelu, srcShape, false);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  uint32_t maxValue = 0, minValue = 0;
  BELAY_SIZE_OF(kGelu, srcShape, false);
  return maxValue;
}

inline uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  uint32_t maxValue = 0, minValue = 0;
  BELAY_SIZE_OF(kGelu, srcShape, false);
  return minValue;
}
///@}

/// These give the scratch space of Round: its bounds in bytes, or a multiple of the source's size plus a constant.
///@{
inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                                  uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  BELAY_SIZE_OF(kRound, srcShape, isReuseSource);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  BELAY_FACTOR_OF(kRound);
}
///@}

/// Gives the most scratch space that Power uses and the least that it needs, in bytes. A scalar has a shape of one
/// element, or none.
inline void GetPowerMaxMinTmpSize(const TensorShape& baseShape, const TensorShape& exponentShape, bool typeIsInt,
                                  uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
  const auto is_scalar = [](const TensorShape& shape) { return shape.GetDimNum() == 0 || shape.GetShapeSize() == 1; };
  const bool has_scalar = is_scalar(baseShape) || is_scalar(exponentShape);
  BELAY_SIZE_OF(OfPower(typeIsInt, has_scalar), is_scalar(baseShape) ? exponentShape : baseShape, isReuseSource);
}

/// Gives the scratch space of Power as a multiple of the source's size, plus `extraBuf` bytes.
inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  BELAY_FACTOR_OF(OfPower(typeIsInt, !baseIsTensor || !expIsTensor));
}

}  // namespace AscendC

#undef BELAY_SCRATCH_QUERIES
#undef BELAY_SIZE_QUERY
#undef BELAY_FACTOR_QUERY
#undef BELAY_FACTOR_OF
#undef BELAY_SIZE_OF
