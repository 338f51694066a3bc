#include "belay/isa/cube_load.h"

#include <algorithm>
#include <cstring>

#include "belay/numeric/conversion.h"
#include "runtime/execute/transpose_tile.h"
#include "runtime/isa/unfolding.h"

namespace belay::detail {
namespace {

/// `value`, an element of `bits` bits, side by side with itself.
constexpr uint32_t Replicated(uint32_t value, uint32_t bits) {
  if (bits < 32) value &= (uint32_t{1} << bits) - 1;
  for (; bits < 32; bits *= 2) value |= value << bits;
  return value;
}

/// Between two squares whose rows are 32 bytes apart.
template <typename T>
void TransposeSquare(std::byte* dst, const std::byte* src, size_t side) {
  TransposeRows<T>(side, side, RowsFrom(dst, kBlockBytes), RowsFrom(src, kBlockBytes));
}

void TransposeSquareOf32Bits(std::byte* dst, const std::byte* src) {
  TransposeSquare<uint32_t>(dst, src, kFractalRows / 2);
}
void TransposeFractalOf16Bits(std::byte* dst, const std::byte* src) {
  TransposeSquare<uint16_t>(dst, src, kFractalRows);
}

/// The source fractals of a tile lie one below the other, except 32-bit ones, which lie side by side. So do the
/// results.
void TransposeTileOfFractals(uint32_t element_bits, std::byte* dst, size_t pitch, const std::byte* src,
                             int64_t src_pitch) {
  const auto src_row = [=](int64_t row) {
    return src + row / kFractalRows * src_pitch + row % kFractalRows * kBlockBytes;
  };
  const auto dst_row = [=](size_t row) { return dst + row / kFractalRows * pitch + row % kFractalRows * kBlockBytes; };
  switch (element_bits) {
    case 16:
      return TransposeFractalOf16Bits(dst, src);
    case 8:
      return TransposeRows<uint8_t>(kBlockBytes, kBlockBytes, dst_row, src_row);
    case 32:
      for (size_t square = 0; square < 4; ++square) {
        TransposeSquareOf32Bits(dst + square % 2 * pitch + square / 2 * kFractalBytes / 2,
                                src_row(square * kFractalRows / 2));
      }
      return;
    default:
      // A byte of each of two source rows gives a byte of each of two rows of dst.
      for (size_t column = 0; column < kBlockBytes; ++column) {
        for (size_t pair = 0; pair < kBlockBytes; ++pair) {
          const std::byte upper = src_row(2 * pair)[column];
          const std::byte lower = src_row(2 * pair + 1)[column];
          dst_row(2 * column)[pair] = (upper & std::byte{0x0F}) | lower << 4;
          dst_row(2 * column + 1)[pair] = upper >> 4 | (lower & std::byte{0xF0});
        }
      }
  }
}

/// Reads fractals of the matrix that ImageToColumns unfolds.
class UnfoldedMatrix {
 public:
  UnfoldedMatrix(const ImageToColumns& insn, const Unfolding& unfolding)
      : insn_(insn), unfolding_(unfolding), is_plain_(unfolding.is_identity() && insn.boundary == 0) {}

  /// Valid until the next call. What lies outside the image or the window is padding.
  const std::byte* Fractal(uint32_t band, uint32_t block) {
    const uint64_t first_row = unfolding_.FirstRowOf(band);
    const uint32_t rows = unfolding_.RowsOf(band);
    const uint64_t column = unfolding_.BlockColumnOf(block);
    if (is_plain_ && rows == kFractalRows && first_row + rows <= unfolding_.pixels && column < unfolding_.groups) {
      return insn_.src.host + (column * unfolding_.pixels + first_row) * kBlockBytes;
    }
    std::ranges::fill(words_, Replicated(insn_.padding, insn_.element_bits));
    const uint64_t whole_columns = uint64_t{unfolding_.groups} * unfolding_.taps;
    if (column < whole_columns) {
      CopyTap(column / unfolding_.taps, column % unfolding_.taps, kBlockBytes, 0, first_row, rows);
    } else if (const uint32_t bytes = unfolding_.rest_bytes; bytes != 0) {
      for (uint32_t at = 0; at < kBlockBytes; at += bytes) {
        const uint64_t tap = ((column - whole_columns) * kBlockBytes + at) / bytes;
        if (tap < unfolding_.taps) CopyTap(unfolding_.groups, tap, bytes, at, first_row, rows);
      }
    }
    return reinterpret_cast<const std::byte*>(words_);
  }

 private:
  /// Copies what one element of the filter sees of one plane to byte `at` of each row.
  void CopyTap(uint64_t plane, uint64_t tap, uint32_t bytes, uint32_t at, uint64_t first_row, uint32_t rows) {
    if (unfolding_.out_width == 0) return;
    const FeatureMap& image = insn_.image;
    const auto tap_y = static_cast<int64_t>(tap / insn_.filter.width * insn_.dilation.height) - image.pad_top;
    const auto tap_x = static_cast<int64_t>(tap % insn_.filter.width * insn_.dilation.width) - image.pad_left;
    auto out_y = static_cast<int64_t>(first_row / unfolding_.out_width);
    auto out_x = static_cast<int64_t>(first_row % unfolding_.out_width);
    for (uint32_t row = 0; row < rows && out_y < unfolding_.out_height; ++row) {
      const int64_t y = out_y * insn_.stride.height + tap_y;
      const int64_t x = out_x * insn_.stride.width + tap_x;
      if (y >= 0 && y < image.height && x >= 0 && x < image.width) {
        const uint64_t offset = plane * unfolding_.pixels * kBlockBytes + (y * image.width + x) * bytes;
        std::memcpy(reinterpret_cast<std::byte*>(words_) + row * kBlockBytes + at, Wrapped(offset), bytes);
      }
      if (++out_x == unfolding_.out_width) {
        out_x = 0;
        ++out_y;
      }
    }
  }

  const std::byte* Wrapped(uint64_t offset) const {
    if (insn_.boundary == 0) return insn_.src.host + offset;
    const auto start = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(insn_.src.host));
    return insn_.src.host - start + (start + offset) % insn_.boundary;
  }

  const ImageToColumns& insn_;
  const Unfolding& unfolding_;
  const bool is_plain_;
  uint32_t words_[kFractalBytes / sizeof(uint32_t)];
};

void CopyRectangle(Address dst, Address src, const Rectangle& shape, int64_t piece_bytes) {
  if (shape.inner_count == 0) return;
  for (int64_t line = 0; line < shape.outer_count; ++line) {
    std::memcpy(dst.host + line * shape.dst_stride * piece_bytes,
                src.host + (shape.first() + line * shape.src_stride) * piece_bytes, shape.inner_count * piece_bytes);
  }
}

}  // namespace

void Execute(const RectangleLoad& insn) {
  const Rectangle& shape = insn.shape;
  if (!insn.transposes) return CopyRectangle(insn.dst, insn.src, shape, kFractalBytes);
  const int64_t inner = insn.square_inner(), outer = insn.square_outer();
  const int64_t dst_line = int64_t{shape.dst_stride} * kFractalBytes,
                src_line = int64_t{shape.src_stride} * kFractalBytes;
  const std::byte* src = insn.src.host + shape.first() * kFractalBytes;
  for (int64_t j = 0; j < shape.outer_count / outer; ++j) {
    for (int64_t i = 0; i < shape.inner_count / inner; ++i) {
      TransposeTileOfFractals(insn.element_bits, insn.dst.host + i * outer * dst_line + j * inner * kFractalBytes,
                              outer == 1 ? kFractalBytes : dst_line,
                              src + j * outer * src_line + i * inner * kFractalBytes,
                              outer == 1 ? kFractalBytes : src_line);
    }
  }
}

void Execute(const ScaleLoad& insn) { CopyRectangle(insn.dst, insn.src, insn.shape, kBlockBytes); }

void Execute(const FractalLoad& insn) {
  for (int64_t repeat = 0; repeat < insn.run.repeats; ++repeat) {
    std::byte* dst = insn.dst.host + repeat * insn.dst_pitch();
    const std::byte* src = insn.src.host + insn.SourceOffset(repeat);
    if (insn.transposes) {
      TransposeTileOfFractals(insn.element_bits, dst, insn.dst_fractal_pitch(), src, insn.src_fractal_pitch());
    } else {
      std::memcpy(dst, src, kFractalBytes);
    }
  }
}

void Execute(const SparseLoad& insn) {
  if (insn.fractals == 0) return;
  const size_t start = size_t{insn.first} * kFractalBytes;
  const size_t bytes = size_t{insn.fractals} * kFractalBytes;
  std::memcpy(insn.dst.host, insn.src.host + start, bytes);
  std::memcpy(insn.dst_positions.host, insn.src_positions.host + start / kElementsPerPositionByte,
              bytes / kElementsPerPositionByte);
}

void Execute(const BiasWidening& insn) {
  for (size_t burst = 0; burst < insn.shape.count; ++burst) {
    const auto* from = (insn.src + burst * insn.src_pitch()).As<const uint16_t>();
    std::transform(from, from + insn.src_bytes() / sizeof(*from), (insn.dst + burst * insn.dst_pitch()).As<float>(),
                   [&](uint16_t bits) { return static_cast<float>(ValueOf(bits, insn.src_type)); });
  }
}

void Execute(const RespacedCopy& insn) {
  const auto [from, to] = insn.spacing;
  uint16_t piece[kBlockBytes / sizeof(uint16_t)];
  std::ranges::fill(piece, insn.padding);
  for (size_t burst = 0; burst < insn.shape.count; ++burst) {
    for (size_t i = 0; i < insn.pieces(); ++i) {
      std::memcpy(piece, insn.src.host + burst * insn.src_pitch() + i * from, from);
      std::memcpy(insn.dst.host + burst * insn.dst_pitch() + i * to, piece, to);
    }
  }
}

void Execute(const MatrixFill& insn) {
  for (size_t repeat = 0; repeat < insn.repeats; ++repeat) {
    std::fill_n((insn.dst + repeat * insn.pitch()).As<uint32_t>(), insn.length * insn.unit_bytes() / sizeof(uint32_t),
                Replicated(insn.value, insn.element_bits));
  }
}

void Execute(const ImageToColumns& insn) {
  const Unfolding unfolding(insn);
  if (unfolding.empty()) return;
  const Unfolding::Placement place = unfolding.placement();
  UnfoldedMatrix matrix(insn, unfolding);
  for (uint32_t band = 0; band < unfolding.bands; ++band) {
    std::byte* dst = insn.dst.host + band * place.band_pitch;
    const bool has_second_half = band + 1 < unfolding.bands || unfolding.RowsOf(band) > kFractalRows / 2;
    for (uint32_t block = 0; block < unfolding.blocks; ++block) {
      const std::byte* fractal = matrix.Fractal(band, block);
      if (!unfolding.transposes()) {
        std::memcpy(dst + block * place.block_pitch, fractal, kFractalBytes);
      } else if (insn.element_bits == 16) {
        TransposeFractalOf16Bits(dst + block * place.block_pitch, fractal);
      } else if (insn.element_bits == 8) {
        // A band fills half of each row of two fractals.
        std::byte* rows = insn.dst.host + band / 2 * place.band_pitch + block * place.block_pitch;
        if (band % 2 == 0) std::memset(rows, 0, place.block_pitch);
        TransposeRows<uint8_t>(kFractalRows, kBlockBytes, RowsFrom(rows + band % 2 * kFractalRows, kBlockBytes),
                               RowsFrom(fractal, kBlockBytes));
      } else {
        std::byte* square = dst + block / 2 * place.block_pitch + block % 2 * kFractalBytes / 2;
        TransposeSquareOf32Bits(square, fractal);
        if (has_second_half) TransposeSquareOf32Bits(square + place.half_band_pitch, fractal + kFractalBytes / 2);
      }
    }
  }
}

}  // namespace belay::detail
