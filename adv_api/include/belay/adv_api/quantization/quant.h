// dst = src * scale + offset, computed in half, rounded to nearest even and saturated to int8_t.
// The 8-bit floats and bfloat16_t, which dav-3510 adds, are computed in float.
#pragma once

#include "belay/adv_api/detail/quant_parameter.h"
#include "belay/basic_api/vector/cast.h"

namespace AscendC {

/// Each count that is not 0 replaces that of the call.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes)
      : calcCount(elements), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch_bytes) {}
  // For the overloads with a policy, which dav-3510 has.
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(has_offset), kDim(axis), roundMode(mode) {}
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes,
                              bool has_offset, int32_t axis, RoundMode mode)
      : calcCount(elements),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(scratch_bytes),
        hasOffset(has_offset),
        kDim(axis),
        roundMode(mode) {}

  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

}  // namespace AscendC

namespace belay::detail {

struct QuantResult : AnyTensor {
  template <typename T>
  QuantResult(const AscendC::LocalTensor<T>& tensor) : AnyTensor(tensor) {
    BELAY_REQUIRE_TYPE(AscendQuant, T, (Extended({DataType::kInt8}, kFp8Types | TypeSet{DataType::kHiFloat8})));
  }
};

struct QuantCall {
  AscendC::AscendQuantConfig config;
  AnyTensor dst, src, scratch;
  QuantParameter scale, offset;
  uint32_t count, scale_count = 0, offset_count = 0;
};

BELAY_API void Run(const QuantCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Computes dst = src * scale + offset, rounded to the integer type of dst. The scale and the offset are scalars, or
/// tensors with a value for each channel.
template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, float scale, float offset, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AscendQuant, T, kStagedTypes);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, offset, calCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, float scale, float offset,
                 uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, float scale, float offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, float scale, float offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

/// src is rows of `scaleCount` channels, a multiple of 32.
template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const LocalTensor<T>& scale, T offset,
                 uint32_t scaleCount, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AscendQuant, T, kStagedTypes);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, static_cast<float>(offset), calCount, scaleCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 T offset, uint32_t scaleCount, uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, scaleCount, calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const LocalTensor<T>& scale, T offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 T offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const LocalTensor<T>& scale, const LocalTensor<T>& offset,
                 uint32_t scaleCount, uint32_t offsetCount, uint32_t calCount) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(AscendQuant, T, kStagedTypes);
  RunRoutine(QuantCall{config, dst, src, sharedTmpBuffer, scale, offset, calCount, scaleCount, offsetCount});
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 const LocalTensor<T>& offset, uint32_t scaleCount, uint32_t offsetCount, uint32_t calCount) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset, scaleCount, offsetCount,
                                        calCount);
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const LocalTensor<T>& scale,
                 const LocalTensor<T>& offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), offset.GetSize(),
                                        src.GetSize());
}

template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const belay::detail::QuantResult& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 const LocalTensor<T>& offset) {
  AscendQuant<T, isReuseSource, config>(dst, src, belay::detail::StackScratch(), scale, offset);
}

}  // namespace AscendC
