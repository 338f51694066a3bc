// dst = src * scale + offset, computed in half, rounded to nearest even and saturated to int8_t.
#pragma once

#include "belay/adv_api/detail/factor.h"

namespace AscendC {

/// Each count that is not 0 replaces that of the call.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes)
      : calcCount(elements), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch_bytes) {}

  uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

}  // namespace AscendC

namespace belay::detail {

struct QuantCall {
  AscendC::AscendQuantConfig config;
  AnyTensor dst, src, scratch;
  Factor scale, offset;
  uint32_t count, scale_count = 0, offset_count = 0;
};

BELAY_API void Run(const QuantCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 float scale, float offset, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(AscendQuant, T);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, offset, calCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, float scale, float offset,
                 uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 float scale, float offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, float scale, float offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

/// src is rows of `scaleCount` channels, a multiple of 32.
template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 const LocalTensor<T>& scale, T offset, uint32_t scaleCount, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(AscendQuant, T);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, static_cast<float>(offset), calCount, scaleCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale, T offset,
                 uint32_t scaleCount, uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, scaleCount, calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 const LocalTensor<T>& scale, T offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale, T offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount, uint32_t offsetCount,
                 uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(AscendQuant, T);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, offset, calCount, scaleCount, offsetCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 const LocalTensor<T>& offset, uint32_t scaleCount, uint32_t offsetCount, uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, scaleCount, offsetCount,
                                        calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 const LocalTensor<T>& scale, const LocalTensor<T>& offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), offset.GetSize(),
                                        src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 const LocalTensor<T>& offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

}  // namespace AscendC
