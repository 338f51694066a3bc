// The load for convolutions, which unfolds an image into a matrix. With a 1 by 1 filter it loads any matrix in NZ.
#pragma once

#include "belay/basic_api/cube/load_data.h"

namespace AscendC {

/// Whether a load sets the feature map and the padding from its parameters, or uses what earlier calls have set.
struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool feature_map, bool padding) : isSetFMatrix(feature_map), isSetPadding(padding) {}

  bool isSetFMatrix, isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

template <typename T>
struct LoadData3DParamsV2 {
  constexpr LoadData3DParamsV2() {}
  constexpr LoadData3DParamsV2(const uint8_t pads[4], uint16_t height, uint16_t width, uint16_t channels,
                               uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,
                               uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,
                               uint8_t dilation_w, uint8_t dilation_h, bool transposes, bool small_k, T padding,
                               bool wide_filter = false, bool tall_filter = false, bool right_map = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(columns),
        mExtension(rows),
        kStartPt(first_column),
        mStartPt(first_row),
        strideW(stride_w),
        strideH(stride_h),
        filterW(filter_w),
        filterH(filter_h),
        dilationFilterW(dilation_w),
        dilationFilterH(dilation_h),
        enTranspose(transposes),
        enSmallK(small_k),
        padValue(padding),
        filterSizeW(wide_filter),
        filterSizeH(tall_filter),
        fMatrixCtrl(right_map) {}

  uint8_t padList[4] = {};  ///< Left, right, top and bottom.
  uint16_t l1H = 0, l1W = 0, channelSize = 0;
  uint16_t kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;  ///< The window of the unfolded matrix to load.
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false;  ///< For L0A. A load into L0B always lays the window out as a right operand.
  bool enSmallK = false;     ///< No longer has a meaning.
  T padValue = T{};
  bool filterSizeW = false, filterSizeH = false;  ///< Add 256 to the filter's size.
  bool fMatrixCtrl = false;                       ///< Use the right feature map.
};

/// LoadData3DParamsV2 packed into words, without the feature map and the padding.
struct LoadData3DParamsV2Pro {
  constexpr LoadData3DParamsV2Pro() {}
  constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool wide_filter, bool tall_filter,
                                  bool right_map, uint64_t window, uint64_t filter)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(small_k),
        filterSizeW(wide_filter),
        filterSizeH(tall_filter),
        fMatrixCtrl(right_map),
        extConfig(window),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0;  ///< From the low end: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig =
      0x010101010101;  ///< From the low end: the stride, the filter and the dilation, each W then H.
};

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam() {}
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t times, uint8_t along_k)
      : repeatStride(stride), repeatTime(times), repeatMode(along_k) {}

  uint16_t repeatStride = 0;  ///< In fractals.
  uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
};

/// Sets the height and the width of the image in L1 that later image loads unfold, and its left, right, top and bottom
/// padding.
inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& fmatrixMode) {
  belay::detail::CurrentCore().cube.feature_maps[fmatrixMode == FmatrixMode::FMATRIX_LEFT ? 0 : 1] = {
      l1H, l1W, padList[0], padList[1], padList[2], padList[3]};
}

/// Is SetFmatrix for the left operand. It is undocumented, but production kernels call it.
inline void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}
/// Is SetFmatrix for the right operand. It is undocumented, but production kernels call it.
inline void Load3DSetFMatrixBCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_RIGHT);
}

/// Sets the value with which later image loads pad.
template <typename T>
void SetLoadDataPaddingValue(T padValue) {
  belay::detail::CurrentCore().cube.padding = static_cast<uint32_t>(belay::detail::Scalar::Of(padValue).bits);
}

/// Makes the reading of an image wrap round to the start of L1 at this byte offset, or with 0 never. The checker warns
/// of a kernel that leaves it set.
inline void SetLoadDataBoundary(uint32_t boundaryValue) {
  belay::detail::CurrentCore().cube.l1_boundary = boundaryValue;
}

/// Sets how often a later image load repeats, and along which axis.
inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams) {
  belay::detail::CurrentCore().cube.repeat = {repeatParams.repeatStride, repeatParams.repeatTime,
                                              repeatParams.repeatMode != 0};
}

/// Loads a window of the unfolded image from L1 into L0A or L0B. This form takes the image's size and the padding from
/// earlier calls.
template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& loadDataParams) {
  using namespace belay::detail;
  const LoadData3DParamsV2Pro& p = loadDataParams;
  const auto window = [&](int index) { return static_cast<uint16_t>(p.extConfig >> (16 * index)); };
  const auto filter = [&](int index, bool large = false) {
    return static_cast<uint16_t>(((p.filterConfig >> (8 * index)) & 255) + (large ? 256 : 0));
  };
  IssueWithRegisters({AddressOf(dst),
                      AddressOf(src),
                      LoadedBits<T>(),
                      p.channelSize,
                      {window(3), window(2), window(1), window(0)},
                      {filter(3, p.filterSizeH), filter(2, p.filterSizeW)},
                      {filter(1), filter(0)},
                      {filter(5), filter(4)},
                      p.enTranspose},
                     p.fMatrixCtrl);
}

template <typename T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& loadDataParams) {
  using namespace belay::detail;
  static_assert(std::is_same_v<PrimT<T>, U>, "the padding of LoadData must have the tensors' element type");
  const LoadData3DParamsV2<U>& p = loadDataParams;
  if constexpr (defaultConfig.isSetFMatrix) SetFmatrix(p.l1H, p.l1W, p.padList, FmatrixMode::FMATRIX_LEFT);
  if constexpr (defaultConfig.isSetPadding) SetLoadDataPaddingValue(p.padValue);
  const auto size = [](uint8_t filter, bool large) { return static_cast<uint16_t>(filter + (large ? 256 : 0)); };
  IssueWithRegisters({AddressOf(dst),
                      AddressOf(src),
                      LoadedBits<T>(),
                      p.channelSize,
                      {p.mStartPt, p.kStartPt, p.mExtension, p.kExtension},
                      {size(p.filterH, p.filterSizeH), size(p.filterW, p.filterSizeW)},
                      {p.strideH, p.strideW},
                      {p.dilationFilterH, p.dilationFilterW},
                      p.enTranspose},
                     p.fMatrixCtrl);
}

template <typename T>
struct LoadData3DParamsV1 {
  static_assert(belay::detail::kRefused<T>, "LoadData does not take LoadData3DParamsV1 on " BELAY_ARCH_NAME);
};

}  // namespace AscendC
