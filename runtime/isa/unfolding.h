// The geometry of ImageToColumns, which its footprint and its execution share.
#pragma once

#include <algorithm>

#include "belay/isa/cube_load.h"

namespace belay::detail {

/// A "block column" is 32 bytes of columns of the unfolded matrix; a "band" is 16 of its rows.
class Unfolding {
 public:
  explicit Unfolding(const ImageToColumns& insn) : insn_(insn) {
    const FeatureMap& image = insn.image;
    const uint32_t channel_bytes = CeilDivide(insn.channels * insn.element_bits, 8U);
    const uint32_t rest = channel_bytes % kBlockBytes;
    const bool packs_rest = rest == 4 || rest == 8 || rest == 16;
    groups = packs_rest ? channel_bytes / kBlockBytes : CeilDivide(channel_bytes, kBlockBytes);
    rest_bytes = packs_rest ? rest : 0;
    pixels = uint64_t{image.height} * image.width;
    taps = uint32_t{insn.filter.height} * insn.filter.width;
    out_height = Places(image.height + image.pad_top + image.pad_bottom, insn.filter.height, insn.dilation.height,
                        insn.stride.height);
    out_width = Places(image.width + image.pad_left + image.pad_right, insn.filter.width, insn.dilation.width,
                       insn.stride.width);
    window_bands = CeilDivide<uint32_t>(insn.window.rows, kFractalRows);
    window_blocks = CeilDivide(insn.window.columns * insn.element_bits, 8 * kBlockBytes);
    bands = window_bands * (insn.repeat.along_columns ? 1 : insn.repeat.times);
    blocks = window_blocks * (insn.repeat.along_columns ? insn.repeat.times : 1);
    if (pixels == 0 || taps == 0 || insn.channels == 0 || insn.repeat.times == 0) bands = blocks = 0;
  }

  bool empty() const { return bands == 0 || blocks == 0; }

  /// Whether the matrix is the image itself, as in a matrix product.
  bool is_identity() const {
    return taps == 1 && rest_bytes == 0 && out_height == insn_.image.height && out_width == insn_.image.width &&
           insn_.image.pad_left == 0 && insn_.image.pad_top == 0 && (insn_.stride.height == 1 || out_height == 1) &&
           (insn_.stride.width == 1 || out_width == 1);
  }

  /// These three take an index into what is loaded.
  uint64_t FirstRowOf(uint32_t band) const {
    return insn_.window.first_row +
           (uint64_t{band} / window_bands * insn_.repeat.stride + band % window_bands) * kFractalRows;
  }
  uint32_t RowsOf(uint32_t band) const {
    return std::min(kFractalRows, insn_.window.rows - band % window_bands * kFractalRows);
  }
  uint64_t BlockColumnOf(uint32_t block) const {
    return insn_.window.first_column * insn_.element_bits / (8 * kBlockBytes) +
           uint64_t{block} / window_blocks * insn_.repeat.stride + block % window_blocks;
  }

  bool transposes() const { return insn_.dst.memory == Memory::kL0B || insn_.transposes; }

  /// Where a fractal goes. A transposed 32-bit one goes as two squares of 8 by 8, each half of a fractal of dst.
  struct Placement {
    uint64_t band_pitch;  ///< For transposed bytes, of a pair of bands.
    uint64_t half_band_pitch;
    uint64_t block_pitch;  ///< For transposed 32-bit elements, of a pair of blocks.
  };

  Placement placement() const {
    const bool is_right = insn_.dst.memory == Memory::kL0B;
    if (insn_.left_is_nz) return PlacementAlongDepth();
    if (!transposes() || insn_.element_bits == 16) {
      if (transposes() && !is_right) return {kFractalBytes, 0, uint64_t{bands} * kFractalBytes};
      return {uint64_t{blocks} * kFractalBytes, 0, kFractalBytes};
    }
    const uint64_t half_band = is_right ? uint64_t{CeilDivide(blocks, 2U)} * kFractalBytes : kFractalBytes;
    return {2 * half_band, half_band, is_right ? kFractalBytes : uint64_t{bands} * 2 * kFractalBytes};
  }

  uint32_t groups;      ///< Planes of the image whose pixels are whole blocks.
  uint32_t rest_bytes;  ///< The size of a pixel in one last, packed plane.
  uint64_t pixels;
  uint32_t taps;
  uint32_t out_height, out_width;
  uint32_t window_bands, window_blocks;
  uint32_t bands, blocks;  ///< Over all repeats.

 private:
  /// Where both operands keep the fractals of one step along k together.
  Placement PlacementAlongDepth() const {
    const uint32_t bits = insn_.element_bits;
    const uint32_t dense = !transposes() ? bands
                           : bits == 32  ? CeilDivide(blocks, 2U)
                                         : blocks * FractalsPerSquare(bits);
    const uint64_t step = uint64_t{insn_.repeat.dst_stride != 0 ? insn_.repeat.dst_stride : dense} * kFractalBytes;
    if (!transposes()) return {kFractalBytes, 0, step};
    return bits == 32 ? Placement{2 * step, step, kFractalBytes}
                      : Placement{step, 0, FractalsPerSquare(bits) * kFractalBytes};
  }

  static uint32_t Places(int64_t padded, int64_t filter, int64_t dilation, int64_t stride) {
    const int64_t room = padded - (filter - 1) * dilation - 1;
    return room < 0 ? 0 : room / std::max<int64_t>(stride, 1) + 1;
  }

  const ImageToColumns& insn_;
};

}  // namespace belay::detail
