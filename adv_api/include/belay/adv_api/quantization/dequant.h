// dst = src * deqScale from int32_t, computed in float. Each row of dst is padded to whole blocks.
#pragma once

#include "belay/adv_api/detail/quant_parameter.h"

namespace AscendC {

/// In the first mode, one row that is a multiple of `calCount` long is taken as rows of `calCount`.
enum DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

/// `m` rows of `n` elements, of which the first `calCount` are scaled.
struct DequantParams {
  uint32_t m, n, calCount;
};

}  // namespace AscendC

namespace belay::detail {

struct DequantCall {
  AnyTensor dst, src, scratch;
  QuantParameter scale;
  AscendC::DequantParams params;
  AscendC::DeQuantMode mode;
};

BELAY_API void Run(const DequantCall& call) noexcept;

template <typename Dst, typename Scale>
inline constexpr bool kTakesDequantTypes =
    std::is_same_v<Dst, Half> ? std::is_same_v<Scale, uint64_t>
                              : TypeSet{DataType::kFloat, DataType::kBFloat16}.Contains(kDataTypeOf<Dst>) &&
                                    TypeSet{DataType::kFloat, DataType::kBFloat16}.Contains(kDataTypeOf<Scale>);

}  // namespace belay::detail

namespace AscendC {

/// Converts integers to floats, and multiplies each column by its scale. The low 32 bits of a uint64_t scale are a
/// float.
template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
  using namespace belay::detail;
  static_assert(kTakesDequantTypes<Dst, Scale>, "AscendDequant does not take these element types on " BELAY_ARCH_NAME);
  RunRoutine(DequantCall{dst, src, sharedTmpBuffer, deqScale, params, mode});
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale,
                   DequantParams params) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, belay::detail::StackScratch(), params);
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, sharedTmpBuffer, DequantParams{1, src.GetSize(), calCount});
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale,
                   uint32_t calCount) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, belay::detail::StackScratch(), calCount);
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, sharedTmpBuffer, deqScale.GetSize());
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const LocalTensor<Scale>& deqScale) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, belay::detail::StackScratch());
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, Scale deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
  static_assert(!std::is_same_v<Scale, uint64_t>, "a single deqScale must be float or bfloat16_t");
  using namespace belay::detail;
  static_assert(kTakesDequantTypes<Dst, Scale>, "AscendDequant does not take these element types on " BELAY_ARCH_NAME);
  RunRoutine(DequantCall{dst, src, sharedTmpBuffer, static_cast<float>(deqScale), params, mode});
}

template <typename Dst, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, Scale deqScale, DequantParams params) {
  AscendDequant<Dst, Scale, mode>(dst, src, deqScale, belay::detail::StackScratch(), params);
}

}  // namespace AscendC
