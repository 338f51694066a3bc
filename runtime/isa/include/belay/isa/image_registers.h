#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/numeric/data_type.h"

namespace belay::detail {

enum class ImageFormat : uint8_t { kYuv420 = 0, kXrgb = 1, kRgb = 4, kGrey = 9 };

enum class ImagePadding : uint8_t { kConstant, kEdge, kBlock, kMirror };

/// The registers that describe the source, and what becomes of each pixel.
struct ImageSource {
  const std::byte* pixels = nullptr;  ///< Null until a kernel sets it.
  const std::byte* chroma = nullptr;
  ImageFormat format = ImageFormat::kGrey;
  DataType type = DataType::kUint8;
  bool swaps_red_and_blue = false, swaps_chroma = false, starts_with_filler = false, reads_one_row = false;

  bool converts_colour = false;
  int16_t matrix[3][3] = {};  ///< In 256ths.
  uint8_t bias_in[3] = {}, bias_out[3] = {};

  uint8_t mean[3] = {};
  float minimum[3] = {}, scale[3] = {};

  ImagePadding padding = ImagePadding::kConstant;
  bool has_four_channels = false;
  uint16_t padding_bits[4] = {}, channel_padding_bits = 0;
};

}  // namespace belay::detail
