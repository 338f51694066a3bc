#include "belay/isa/image_load.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/isa/footprint.h"

namespace belay::detail {
namespace {

constexpr uint32_t kLargestSide = 4095, kLargestPadding = 32;

/// The bytes of a pixel in the first plane.
uint32_t PixelBytesOf(ImageFormat format) {
  return format == ImageFormat::kXrgb ? 4 : format == ImageFormat::kRgb ? 3 : 1;
}

uint32_t RowsOf(const ImageLoad& insn) { return insn.source.reads_one_row ? 1 : insn.crop.height; }

uint32_t StoredPixelBytes(const ImageLoad& insn) {
  return insn.source.has_four_channels ? BitsOf(insn.type) / 2 : kBlockBytes;
}

Address GlobalAddress(const std::byte* start) {
  return {.host = const_cast<std::byte*>(start), .memory = Memory::kGlobal};
}

std::array<int32_t, 3> ReadPixel(const ImageSource& source, uint64_t width, uint64_t row, uint64_t column) {
  const auto* pixel =
      reinterpret_cast<const uint8_t*>(source.pixels) + (row * width + column) * PixelBytesOf(source.format);
  if (source.format == ImageFormat::kGrey) return {pixel[0], 0, 0};
  if (source.format == ImageFormat::kYuv420) {
    const auto* pair = reinterpret_cast<const uint8_t*>(source.chroma) + row / 2 * width + column / 2 * 2;
    return {pixel[0], pair[source.swaps_chroma ? 1 : 0], pair[source.swaps_chroma ? 0 : 1]};
  }
  if (source.format == ImageFormat::kXrgb && source.starts_with_filler) ++pixel;
  return {pixel[source.swaps_red_and_blue ? 2 : 0], pixel[1], pixel[source.swaps_red_and_blue ? 0 : 2]};
}

uint16_t ConvertChannel(const ImageLoad& insn, const std::array<int32_t, 3>& pixel, uint32_t channel) {
  const ImageSource& source = insn.source;
  int32_t value = pixel[channel];
  if (source.converts_colour) {
    int32_t sum = 0;
    for (uint32_t i = 0; i < 3; ++i) sum += source.matrix[channel][i] * (pixel[i] - source.bias_in[i]);
    value = std::clamp((sum >> 8) + source.bias_out[channel], 0, UINT8_MAX);
  }
  if (insn.type == DataType::kUint8) return value;
  value -= source.mean[channel];
  if (insn.type == DataType::kInt8) return static_cast<uint8_t>(std::clamp(value, INT8_MIN, INT8_MAX));
  return std::bit_cast<uint16_t>(
      static_cast<_Float16>((static_cast<float>(value) - source.minimum[channel]) * source.scale[channel]));
}

/// Where along a side of `length` the pixel at `at` comes from, with `before` pixels of padding ahead and `after`
/// behind.
int32_t SourceIndex(ImagePadding padding, int32_t at, int32_t length, int32_t before, int32_t after) {
  at -= before;
  if (at >= 0 && at < length) return at;
  if (padding == ImagePadding::kBlock) return at < 0 ? at + before : at - after;
  if (padding == ImagePadding::kMirror) return at < 0 ? -1 - at : 2 * length - 1 - at;
  return std::clamp(at, 0, length - 1);
}

void RequireCrop(const ImageLoad& insn) {
  const ImageCrop& crop = insn.crop;
  const ImageSource& source = insn.source;
  RequireRange("the width", crop.width, 1, kLargestSide);
  RequireRange("the height", RowsOf(insn), 1, kLargestSide);
  RequireRange("the first row", crop.top, 0, kLargestSide);
  RequireRange("the source's width", crop.source_width, crop.left + crop.width, kLargestSide);
  const bool copies_blocks = source.padding == ImagePadding::kBlock || source.padding == ImagePadding::kMirror;
  RequireRange("the padding to the left or right", std::max(crop.pad_left, crop.pad_right), 0,
               copies_blocks ? std::min<uint32_t>(crop.width, kLargestPadding) : kLargestPadding);
  RequireRange("in this mode, the padding above or below", std::max(crop.pad_top, crop.pad_bottom), 0,
               copies_blocks                           ? std::min(RowsOf(insn), kLargestPadding)
               : source.padding == ImagePadding::kEdge ? kLargestPadding
                                                       : 0);
  if (crop.left % 2 != 0) Raise(FindingKind::kBadParameter, "the first column must be even");
  if (source.format == ImageFormat::kYuv420 && (crop.top % 2 != 0 || crop.source_width % 2 != 0))
    Raise(FindingKind::kBadParameter, "in YUV420SP, the first row and the source's width must be even");
  const uint32_t alignment = source.format == ImageFormat::kYuv420 ? 2 : source.format == ImageFormat::kXrgb ? 4 : 1;
  if ((reinterpret_cast<uintptr_t>(source.pixels) | reinterpret_cast<uintptr_t>(source.chroma)) % alignment != 0)
    Raise(FindingKind::kMisaligned, "an image of this format must start at a multiple of {} bytes", alignment);
}

}  // namespace

void Describe(const ImageLoad& insn, Footprint& footprint) {
  const ImageCrop& crop = insn.crop;
  const ImageSource& source = insn.source;
  footprint.pipe = Pipe::kMte2;
  footprint.flow = Flow::kOpaque;
  RequireMemory("dst", insn.dst, Memory::kL1);
  if (source.pixels == nullptr) Raise(FindingKind::kBadParameter, "no image has been set; call SetAippFunctions first");
  if (insn.type != source.type)
    Raise(FindingKind::kBadParameter, "dst holds {}, and SetAippFunctions was told of {}", NameOf(insn.type),
          NameOf(source.type));
  RequireCrop(insn);
  const uint64_t bytes = PixelBytesOf(source.format), pitch = crop.source_width * bytes, rows = RowsOf(insn);
  footprint.Add("src0", AccessMode::kRead, GlobalAddress(source.pixels) + crop.top * pitch + crop.left * bytes, 8,
                {crop.width * bytes, {rows, pitch}});
  if (source.format == ImageFormat::kYuv420) {
    footprint.Add("src1", AccessMode::kRead, GlobalAddress(source.chroma) + crop.top / 2 * pitch + crop.left, 8,
                  {RoundUpTo<uint64_t>(crop.width, 2), {CeilDivide<uint64_t>(rows, 2), pitch}});
  }
  const uint64_t pixels = (crop.pad_top + rows + crop.pad_bottom) * (crop.pad_left + crop.width + crop.pad_right);
  footprint.Add("dst", AccessMode::kWrite, insn.dst, BitsOf(insn.type), {pixels * StoredPixelBytes(insn)});
}

void Execute(const ImageLoad& insn) {
  const ImageCrop& crop = insn.crop;
  const ImageSource& source = insn.source;
  const auto rows = static_cast<int32_t>(RowsOf(insn));
  const uint32_t element_bytes = BitsOf(insn.type) / 8, channels = source.format == ImageFormat::kGrey ? 1 : 3;
  std::byte* dst = insn.dst.host;
  for (int32_t y = 0; y < crop.pad_top + rows + crop.pad_bottom; ++y) {
    const int32_t row = crop.top + SourceIndex(source.padding, y, rows, crop.pad_top, crop.pad_bottom);
    for (int32_t x = 0; x < crop.pad_left + crop.width + crop.pad_right; ++x) {
      const bool is_constant =
          source.padding == ImagePadding::kConstant && (x < crop.pad_left || x >= crop.pad_left + crop.width);
      const auto pixel =
          ReadPixel(source, crop.source_width, row,
                    crop.left + SourceIndex(source.padding, x, crop.width, crop.pad_left, crop.pad_right));
      for (uint32_t channel = 0; channel < StoredPixelBytes(insn) / element_bytes; ++channel, dst += element_bytes) {
        const uint16_t bits = is_constant && channel < 4 ? source.padding_bits[channel]
                              : channel < channels       ? ConvertChannel(insn, pixel, channel)
                                                         : source.channel_padding_bits;
        std::memcpy(dst, &bits, element_bytes);
      }
    }
  }
}

}  // namespace belay::detail
