// What the setters of the convolutions' tiling classes record.
#pragma once

#include <array>
#include <optional>

#include "belay/tiling/matmul/types.h"
#include "belay/tiling/platform.h"
#include "belay/tiling_data/convolution_tilings.h"

namespace ConvCommonApi {

using matmul_tiling::TPosition;

enum class ConvDtype : uint32_t { FLOAT16, FLOAT32, BF16, INT4, INT8, UINT8, INT32, INT64, UINT64, CONVDTYPEMAX };

}  // namespace ConvCommonApi

namespace belay::detail::convolution {

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::RESERVED_VERSION;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0, btSize = 0, fbSize = 0;
};

BELAY_TILING_API PlatformInfo InfoOf(const platform_ascendc::PlatformAscendC& platform);

struct OperandType {
  ConvCommonApi::TPosition position;
  ConvCommonApi::ConvFormat format;
  ConvCommonApi::ConvDtype type;
};

/// Depth, height and width.
using Extents = std::array<int64_t, 3>;

struct TensorExtents {
  int64_t batch, channels;  ///< For weights, the channels of the output and of the input.
  Extents size;
};

struct Request {
  PlatformInfo chip;
  std::optional<TensorExtents> input = {}, weight = {}, output = {};
  std::optional<OperandType> input_type = {}, weight_type = {}, output_type = {}, bias_type = {};
  Extents before = {}, after = {}, stride = {1, 1, 1}, dilation = {1, 1, 1};
};

/// The setters that the three classes share. They only record; GetTiling judges.
class BELAY_TILING_API TilingBase {
 public:
  /// For the part that BELAY_SOC names, or else the default one.
  TilingBase();
  explicit TilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform) : request_{InfoOf(ascendcPlatform)} {}
  explicit TilingBase(const PlatformInfo& platform) : request_{platform} {}

  /// These give the position, the format and the element type of the input and of the weights.
  ///@{
  void SetInputType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format, ConvCommonApi::ConvDtype dtype) {
    request_.input_type = OperandType{pos, format, dtype};
  }
  void SetWeightType(ConvCommonApi::TPosition pos, ConvCommonApi::ConvFormat format, ConvCommonApi::ConvDtype dtype) {
    request_.weight_type = OperandType{pos, format, dtype};
  }
  ///@}
  /// Sets the padding on each side. Along the height and the width it is at most 255.
  void SetPadding(int64_t padFront, int64_t padBack, int64_t padUp, int64_t padDown, int64_t padLeft,
                  int64_t padRight) {
    request_.before = {padFront, padUp, padLeft};
    request_.after = {padBack, padDown, padRight};
  }
  /// Sets the strides. Along the height and the width they are at most 63.
  void SetStride(int64_t strideD, int64_t strideH, int64_t strideW) { request_.stride = {strideD, strideH, strideW}; }
  /// Sets the dilations. Along the height and the width they are at most 255.
  void SetDilation(int64_t dilationD, int64_t dilationH, int64_t dilationW) {
    request_.dilation = {dilationD, dilationH, dilationW};
  }

 protected:
  Request request_;
};

}  // namespace belay::detail::convolution
