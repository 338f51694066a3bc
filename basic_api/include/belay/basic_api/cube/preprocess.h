// Image preprocessing (AIPP): crops, pads and converts an image as it loads into L1.
#pragma once

#include "belay/basic_api/cube/load_data.h"
#include "belay/isa/image_load.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <typename T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;  ///< 0 for constants, 1 to repeat the edge, 2 to copy a block and 3 to mirror it.
  T paddingValueCh0{0}, paddingValueCh1{0}, paddingValueCh2{0}, paddingValueCh3{0};
};

struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};

/// int8_t is the pixel less the mean. half is the pixel less the mean and the minimum, times `var`.
struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0{0}, dtcMinCh1{0}, dtcMinCh2{0};
  half dtcVarCh0{1}, dtcVarCh1{1}, dtcVarCh2{1};
  uint32_t dtcRoundMode = 0;
};

template <typename T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;  ///< 0 pads a pixel to 32 bytes, and 1 to four channels.
  T cPaddingValue{0};
};

struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  LoadImageToLocalParams() = default;
  LoadImageToLocalParams(uint16_t width, uint16_t height, uint16_t left, uint16_t top, uint16_t source_width,
                         uint8_t pad_top, uint8_t pad_bottom, uint16_t pad_left, uint16_t pad_right)
      : horizSize(width),
        vertSize(height),
        horizStartPos(left),
        vertStartPos(top),
        srcHorizSize(source_width),
        topPadSize(pad_top),
        botPadSize(pad_bottom),
        leftPadSize(pad_left),
        rightPadSize(pad_right) {}

  uint16_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
  uint8_t topPadSize = 0, botPadSize = 0;
  uint16_t leftPadSize = 0, rightPadSize = 0;
  uint8_t sid = 0;  ///< Reserved.
};

/// Describes the image that LoadImageToLocal reads, and how it is converted. For YUV420SP, `src0` is the luminance and
/// `src1` the pairs of U and V. Other formats have no use for `src1`.
template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& src0, const GlobalTensor<T>& src1, AippInputFormat format,
                      AippParams<U> config) {
  using namespace belay::detail;
  static_assert(std::is_same_v<T, uint8_t>, "an image is made of uint8_t");
  static_assert(std::is_same_v<U, uint8_t> || std::is_same_v<U, int8_t> || std::is_same_v<U, half>,
                "an image becomes uint8_t, int8_t or half");
  if (!RunsHere(Unit::kCube)) return;
  const auto& [padding, swap, single_line, dtc, channels, csc] = config;
  const bool is_yuv = format == AippInputFormat::YUV420SP_U8;
  if (padding.paddingMode > 3 || channels.cPaddingMode > 1)
    Fail(FindingKind::kBadParameter, "paddingMode must be from 0 to 3, and cPaddingMode 0 or 1");
  if (dtc.dtcRoundMode != 0) Fail(FindingKind::kBadParameter, "dtcRoundMode cannot be set on " BELAY_ARCH_NAME);
  if (is_yuv && src1.GetPhyAddr() == nullptr) Fail(FindingKind::kBadParameter, "YUV420SP needs src1");
  const auto bits = [](U value) {
    uint16_t word = 0;
    __builtin_memcpy(&word, &value, sizeof(U));
    return word;
  };
  CurrentCore().cube.image_source = {AddressOf(src0).host,
                                     is_yuv ? AddressOf(src1).host : nullptr,
                                     static_cast<ImageFormat>(format),
                                     kDataTypeOf<U>,
                                     swap.isSwapRB,
                                     swap.isSwapUV,
                                     swap.isSwapAX,
                                     single_line.isSingleLineCopy,
                                     csc.isEnableCsc,
                                     {{csc.cscMatrixR0C0, csc.cscMatrixR0C1, csc.cscMatrixR0C2},
                                      {csc.cscMatrixR1C0, csc.cscMatrixR1C1, csc.cscMatrixR1C2},
                                      {csc.cscMatrixR2C0, csc.cscMatrixR2C1, csc.cscMatrixR2C2}},
                                     {csc.cscBiasIn0, csc.cscBiasIn1, csc.cscBiasIn2},
                                     {csc.cscBiasOut0, csc.cscBiasOut1, csc.cscBiasOut2},
                                     {dtc.dtcMeanCh0, dtc.dtcMeanCh1, dtc.dtcMeanCh2},
                                     {float(dtc.dtcMinCh0), float(dtc.dtcMinCh1), float(dtc.dtcMinCh2)},
                                     {float(dtc.dtcVarCh0), float(dtc.dtcVarCh1), float(dtc.dtcVarCh2)},
                                     static_cast<ImagePadding>(padding.paddingMode),
                                     channels.cPaddingMode == 1,
                                     {bits(padding.paddingValueCh0), bits(padding.paddingValueCh1),
                                      bits(padding.paddingValueCh2), bits(padding.paddingValueCh3)},
                                     bits(channels.cPaddingValue)};
}

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& src0, AippInputFormat format, AippParams<U> config) {
  SetAippFunctions(src0, GlobalTensor<T>(), format, config);
}

/// Stores pixels row after row, each with all its channels.
template <typename T>
void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& loadDataParams) {
  using namespace belay::detail;
  const LoadImageToLocalParams& p = loadDataParams;
  Issue(ImageLoad{AddressOf(dst),
                  kDataTypeOf<T>,
                  {p.horizSize, p.vertSize, p.horizStartPos, p.vertStartPos, p.srcHorizSize, p.topPadSize, p.botPadSize,
                   p.leftPadSize, p.rightPadSize},
                  CurrentCore().cube.image_source});
}

}  // namespace AscendC
