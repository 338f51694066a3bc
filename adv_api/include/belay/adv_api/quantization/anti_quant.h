// dst = (src + offset) * scale, from int8_t or int4b_t. A result in half is computed in half, and one in bfloat16_t in
// float. src is [k, N], or [N, k] with `isTranspose`; along k, each group of elements shares its scale and offset.
#pragma once

#include "belay/adv_api/detail/quant_parameter.h"

namespace AscendC {

/// Left at 0, the shape comes from the scale tensor's ShapeInfo.
struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0;
  uint32_t scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace belay::detail {

struct AntiQuantCall {
  AnyTensor dst, src, scratch;
  QuantParameter offset, scale;
  uint32_t k, groups;
  bool is_transposed;
};

BELAY_API void Run(const AntiQuantCall& call) noexcept;

template <typename Src, typename Dst>
void RunAntiQuant(const AntiQuantCall& call) {
  BELAY_REQUIRE_TYPE(AscendAntiQuant, Src,
                     (Extended({DataType::kInt8, DataType::kInt4}, kFp8Types | TypeSet{DataType::kHiFloat8})));
  BELAY_REQUIRE_TYPE(AscendAntiQuant, Dst, (OnBothChips({DataType::kHalf, DataType::kBFloat16})));
  RunRoutine(call);
}

template <typename T>
uint32_t GroupsOf(const AscendC::LocalTensor<T>& scale, const AscendC::AntiQuantShapeInfo& info, bool is_transposed) {
  const uint32_t given = is_transposed ? info.scaleWidth : info.scaleHeight;
  if (given != 0) return given;
  const AscendC::ShapeInfo shape = scale.GetShapeInfo();
  return shape.shapeDim == 2 ? shape.shape[is_transposed ? 1 : 0] : 1;
}

}  // namespace belay::detail

namespace AscendC {

/// Converts quantised weights back to floats. The scale and the offset are tensors with a value for each group, or
/// scalars for all, and the offset may be left out.
template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Dst>& offset,
                     const LocalTensor<Dst>& scale, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  RunAntiQuant<Src, Dst>(
      {dst, src, sharedTmpBuffer, offset, scale, k, GroupsOf(scale, shapeInfo, isTranspose), isTranspose});
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Dst>& offset,
                     const LocalTensor<Dst>& scale, uint32_t k, const AntiQuantShapeInfo& shapeInfo = {}) {
  AscendAntiQuant<Src, Dst, isTranspose>(dst, src, offset, scale, belay::detail::StackScratch(), k, shapeInfo);
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<Dst>& scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
  using namespace belay::detail;
  RunAntiQuant<Src, Dst>(
      {dst, src, sharedTmpBuffer, 0.0F, scale, k, GroupsOf(scale, shapeInfo, isTranspose), isTranspose});
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, Dst offset, Dst scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     [[maybe_unused]] const AntiQuantShapeInfo& shapeInfo = {}) {
  belay::detail::RunAntiQuant<Src, Dst>(
      {dst, src, sharedTmpBuffer, static_cast<float>(offset), static_cast<float>(scale), k, 1, isTranspose});
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, Dst offset, Dst scale, uint32_t k,
                     [[maybe_unused]] const AntiQuantShapeInfo& shapeInfo = {}) {
  AscendAntiQuant<Src, Dst, isTranspose>(dst, src, offset, scale, belay::detail::StackScratch(), k, shapeInfo);
}

template <typename Src, typename Dst, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, Dst scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
  AscendAntiQuant<Src, Dst, isTranspose>(dst, src, Dst{0}, scale, sharedTmpBuffer, k, shapeInfo);
}

}  // namespace AscendC
