// The cube's loads and products that dav-3510 adds. There the fractals of L0A run down its rows first, as in L1.
#pragma once

#include "belay/basic_api/cube/load_image.h"
#include "belay/basic_api/cube/mmad.h"

namespace AscendC {

// An older way to mark a tensor in L0 as one that has scales.
struct mx_fp8_e4m3_t : fp8_e4m3fn_t {};
struct mx_fp8_e5m2_t : fp8_e5m2_t {};
struct mx_fp8_e8m0_t : fp8_e8m0_t {};

/// Counts blocks, each of which has two scales for 16 rows. x is down the rows, y is along k, and the strides are along
/// x.
struct LoadData2DMxParams {
  constexpr LoadData2DMxParams() {}
  constexpr LoadData2DMxParams(uint16_t x_start, uint16_t y_start, uint8_t x_step, uint8_t y_step, uint16_t src_stride,
                               uint16_t dst_stride)
      : xStartPosition(x_start),
        yStartPosition(y_start),
        xStep(x_step),
        yStep(y_step),
        srcStride(src_stride),
        dstStride(dst_stride) {}

  uint16_t xStartPosition = 0, yStartPosition = 0;
  uint8_t xStep = 0, yStep = 0;
  uint16_t srcStride = 0, dstStride = 0;
};

/// Loads an operand of MmadMx, and its scales.
template <typename T, typename U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& srcMx,
              const LoadData2DParamsV2& loadDataParams, const LoadData2DMxParams& loadMxDataParams) {
  using namespace belay::detail;
  static_assert(Takes<PrimT<T>>(kScaledMatrixTypes) && kDataTypeOf<PrimT<T>> == kDataTypeOf<PrimT<U>>,
                "LoadData takes no scales for these element types on " BELAY_ARCH_NAME);
  const LoadData2DMxParams& p = loadMxDataParams;
  LoadData(dst.template ReinterpretCast<T>(), src, loadDataParams);
  Issue(ScaleLoad{ScalesOf(AddressOf(dst)),
                  AddressOf(srcMx),
                  {p.yStartPosition, p.xStartPosition, p.yStep, p.xStep, p.srcStride, p.dstStride}});
}

/// LoadData2dTransposeParams with a source that counts fractals, and may have gaps within a square.
struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParamsV2() {}
  constexpr LoadData2dTransposeParamsV2(uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                        uint16_t dst_fractal_gap, uint16_t src_fractal_gap, uint8_t descends = 0)
      : LoadData2dTransposeParams(first, repeats, src_stride, dst_gap, dst_fractal_gap, descends),
        srcFracGap(src_fractal_gap) {}

  uint16_t srcFracGap = 0;
};

/// Loads squares of fractals from L1, and transposes each. The source's index and stride count fractals.
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& loadDataParams) {
  using namespace belay::detail;
  const LoadData2dTransposeParamsV2& p = loadDataParams;
  Issue(FractalLoad{
      AddressOf(dst),
      AddressOf(src),
      LoadedBits<T>(),
      {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.addrMode != 0, p.dstFracGap, p.srcFracGap, true},
      true});
}

struct LoadDataRepeatParamWithStride {
  constexpr LoadDataRepeatParamWithStride() {}
  constexpr LoadDataRepeatParamWithStride(uint16_t stride, uint8_t times, uint8_t along_k, uint16_t dst_stride)
      : repeatStride(stride), repeatTime(times), repeatMode(along_k), dstStride(dst_stride) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1, repeatMode = 0;
  uint16_t dstStride = 0;  ///< In fractals, from one step along k to the next.
};

/// Sets how later image loads repeat, with a stride for the destination too. Both strides count fractals.
inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeatParams) {
  const LoadDataRepeatParamWithStride& p = repeatParams;
  belay::detail::CurrentCore().cube.repeat = {p.repeatStride, p.repeatTime, p.repeatMode != 0, p.dstStride};
}

/// Is the image load of LoadData, for use after SetLoadDataRepeatWithStride.
template <typename T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2<U>& loadDataParams) {
  LoadData<T, defaultConfig>(dst, src, loadDataParams);
}

/// Is Mmad for operands that were loaded with their scales. k is a multiple of 64.
template <typename T, typename U, typename S>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
            const MmadParams& mmadParams) {
  belay::detail::IssueProduct<true>(mmadParams, dst, fm, filter);
}

template <typename T, typename U, typename S, typename V>
void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
            const LocalTensor<V>& bias, const MmadParams& mmadParams) {
  belay::detail::IssueProductWithBias<true>(mmadParams, bias, dst, fm, filter);
}

}  // namespace AscendC

namespace belay::detail {

template <>
inline constexpr bool kImpliesScales<AscendC::mx_fp8_e4m3_t> = true;
template <>
inline constexpr bool kImpliesScales<AscendC::mx_fp8_e5m2_t> = true;

}  // namespace belay::detail
