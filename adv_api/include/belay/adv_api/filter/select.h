// Choices by a mask with an element, or a bit, for each element of the source. dst may be the source.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

enum class MaskRule : uint8_t { kZeroKeeps, kNonZeroKeeps, kBitKeeps };

/// dst = kept ? src * scale : otherwise
struct MaskedChoiceCall {
  AnyTensor dst, src, mask, scratch;
  Scalar otherwise;
  MaskRule rule;
  uint32_t rows, columns, mask_pitch;
  ScratchRange need;
  float scale = 1;
};

/// `mask_bytes` is the size of an element of the mask, whose rows are packed first if they are longer than the
/// source's.
template <typename Info>
ScratchRange ScratchOfSelect(const Info& info, uint32_t mask_bytes, bool reuses_mask) {
  const uint64_t count = uint64_t{info.firstAxis} * info.srcLastAxis;
  return device_scratch::Select(count, info.maskLastAxis != info.srcLastAxis && !reuses_mask ? count * mask_bytes : 0);
}

BELAY_API void Run(const MaskedChoiceCall& call) noexcept;

}  // namespace belay::detail

namespace AscendC {

inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2, DROPOUT_MODE_BIT_ALIGN = 3,
                          DROPOUT_MODE_BIT_MISALIGN = 4;

/// Rows of `srcLastAxis` elements, which fill whole blocks. A row of the mask may be longer.
struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

/// Computes dst = mask == 0 ? src0 : src1.
template <typename T, typename U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(Select, T);
  static_assert(std::is_integral_v<U> && sizeof(U) <= 4, "the mask of Select holds bool, or integers of up to 32 bits");
  RunRoutine(MaskedChoiceCall{dst, src0, mask, sharedTmpBuffer, Scalar::Of(src1), MaskRule::kZeroKeeps, info.firstAxis,
                              info.srcLastAxis, info.maskLastAxis, ScratchOfSelect(info, sizeof(U), isReuseMask)});
}

template <typename T, typename U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
  using namespace belay::detail;
  BELAY_REQUIRE_HALF_OR_FLOAT(Select, T);
  static_assert(std::is_integral_v<U> && sizeof(U) <= 4, "the mask of Select holds bool, or integers of up to 32 bits");
  RunRoutine(MaskedChoiceCall{dst, src1, mask, sharedTmpBuffer, Scalar::Of(src0), MaskRule::kNonZeroKeeps,
                              info.firstAxis, info.srcLastAxis, info.maskLastAxis,
                              ScratchOfSelect(info, sizeof(U), isReuseMask)});
}

/// Is the older name of Select with a mask of bytes.
template <typename T, typename U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1, const LocalTensor<U>& mask,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
  Select<T, U, isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info);
}

template <typename T, typename U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
  Select<T, U, isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info);
}

/// `maskLastAxis` is in bytes.
struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

/// Computes dst = mask ? src / keepProb : 0. The mask has a byte for each element in modes 1 and 2, and a bit in modes
/// 3 and 4. Its rows are padded in modes 1 and 4. Mode 0 infers all this from the shape.
template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
             const LocalTensor<uint8_t>& sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info) {
  using namespace belay::detail;
  BELAY_REQUIRE_TYPE(DropOut, T, kStagedTypes);
  static_assert(dropOutMode <= 4, "dropOutMode must be from 0 to 4");
  const bool has_bits = dropOutMode == 0 ? info.maskLastAxis < info.srcLastAxis : dropOutMode >= 3;
  const uint32_t mask_pitch = dropOutMode == 2   ? info.srcLastAxis
                              : dropOutMode == 3 ? info.srcLastAxis / 8
                                                 : info.maskLastAxis;
  RunRoutine(
      MaskedChoiceCall{dst,
                       src,
                       mask,
                       sharedTmpBuffer,
                       {},
                       has_bits ? MaskRule::kBitKeeps : MaskRule::kNonZeroKeeps,
                       info.firstAxis,
                       info.srcLastAxis,
                       mask_pitch,
                       // A mask of bits steers the choice as it is.
                       has_bits ? ScratchRange{} : device_scratch::DropOut(uint64_t{info.firstAxis} * info.srcLastAxis),
                       1 / keepProb});
}

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask, float keepProb,
             const DropOutShapeInfo& info) {
  DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, belay::detail::StackScratch(), keepProb, info);
}

}  // namespace AscendC
