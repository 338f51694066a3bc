// Changes of layout. They move elements directly, and use no scratch space.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/basic_api/vector/transpose.h"
#include "belay/isa/device_assert.h"
#include "belay/tiling_data/routine_tilings.h"
#include "belay/tiling_data/trans_data.h"

namespace belay::detail {

struct TransposeCall {
  AnyTensor dst, src, scratch;
  AscendC::TransposeType type;
  const ConfusionTransposeTiling& tiling;
};

struct TransDataCall {
  AnyTensor plain, blocked;  ///< NCDHW, and the other layout.
  AscendC::DataFormat blocked_format;
  bool to_blocked;
  uint32_t batches, channels, depth, area;
  AnyTensor scratch;
};

BELAY_API void Run(const TransposeCall& call) noexcept;
BELAY_API void Run(const TransDataCall& call) noexcept;

template <size_t kAxis, typename Layout>
uint32_t ExtentOfAxis(const Layout& layout) {
  return AscendC::Std::get<kAxis>(layout.GetShape());
}

/// Whether a layout has one extent for each axis of its format.
template <typename Layout>
constexpr bool HasAxesOf(AscendC::DataFormat format) {
  using Shape = std::decay_t<decltype(std::declval<Layout>().GetShape())>;
  const size_t axes = format == AscendC::DataFormat::NCDHW ? 5 : format == AscendC::DataFormat::NDC1HWC0 ? 6 : 7;
  return AscendC::Std::tuple_size_v<Shape> == axes;
}

}  // namespace belay::detail

namespace AscendC {

/// Transposes a matrix, or rearranges the heads of attention. The padding of dst is left as it was.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               TransposeType transposeType, const ConfusionTransposeTiling& tiling) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Transpose does not take this element type on " BELAY_ARCH_NAME);
  belay::detail::RunRoutine(belay::detail::TransposeCall{dst, src, sharedTmpBuffer, transposeType, tiling});
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType transposeType,
               const ConfusionTransposeTiling& tiling) {
  Transpose(dst, src, belay::detail::StackScratch(), transposeType, tiling);
}

/// Is the older name of Transpose with a tiling.
template <typename T, typename... Arguments>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Arguments&... arguments) {
  Transpose(dst, src, arguments...);
}

template <typename SrcLayout, typename DstLayout>
struct TransDataParams {
  SrcLayout srcLayout;
  DstLayout dstLayout;
};

/// Converts between NCDHW, whose H * W elements are padded to whole blocks, and NDC1HWC0 or FRACTAL_Z_3D, padded with
/// zeros.
template <const TransDataConfig& config, typename T, typename U, typename S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransDataParams<U, S>& params) {
  using namespace belay::detail;
  static_assert(sizeof(T) == 2, "TransData takes only 16-bit elements");
  static_assert(IsTransDataPair(config), "TransData converts only between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
  BELAY_DEVICE_ASSERT(HasAxesOf<U>(config.srcFormat) && HasAxesOf<S>(config.dstFormat),
                      "a shape of NCDHW has 5 extents, one of NDC1HWC0 has 6, and one of FRACTAL_Z_3D has 7");
  constexpr bool kToBlocked = config.srcFormat == DataFormat::NCDHW;
  const auto run = [&](const auto& plain) {
    RunRoutine(TransDataCall{kToBlocked ? src : dst, kToBlocked ? dst : src,
                             kToBlocked ? config.dstFormat : config.srcFormat, kToBlocked, ExtentOfAxis<0>(plain),
                             ExtentOfAxis<1>(plain), ExtentOfAxis<2>(plain),
                             ExtentOfAxis<3>(plain) * ExtentOfAxis<4>(plain), sharedTmpBuffer});
  };
  if constexpr (kToBlocked) {
    run(params.srcLayout);
  } else {
    run(params.dstLayout);
  }
}

template <const TransDataConfig& config, typename T, typename U, typename S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<U, S>& params) {
  TransData<config>(dst, src, belay::detail::StackScratch(), params);
}

}  // namespace AscendC
