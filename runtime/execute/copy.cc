#include "belay/isa/copy.h"

#include <algorithm>
#include <cstring>

#include "runtime/execute/atomic_store.h"
#include "runtime/execute/lookahead.h"
#include "runtime/execute/map_lanes.h"
#include "runtime/execute/tile_copy.h"
#include "runtime/execute/transpose_tile.h"

namespace belay::detail {
namespace {

/// Repeats the `element_bytes` bytes at `element`. Padding is under two blocks long.
void FillPadding(std::byte* to, size_t bytes, const void* element, size_t element_bytes) {
  uint64_t pattern = 0;
  std::memcpy(&pattern, element, element_bytes);
  for (size_t filled = element_bytes; filled < sizeof(pattern); filled *= 2) pattern |= pattern << (8 * filled);
  uint64_t padding[2 * kBlockBytes / sizeof(pattern)];
  std::ranges::fill(padding, pattern);
  std::memcpy(to, padding, bytes);
}

/// Takes a cache line of each of several rows at a time, so that each line of either side is touched once.
/// The host's own prefetcher follows neither side, so the lines of the next rows are asked for.
template <size_t kPieceBytes, size_t kRows>
void CopyWholePieces(const NdToNzCopy& insn, std::byte* dst, const std::byte* src) {
  constexpr size_t kLinePieces = Lookahead::kLineBytes / kPieceBytes;
  const size_t dst_row_pitch = insn.dst_row_pitch;
  const size_t src_row_pitch = insn.src_row_pitch;
  const size_t piece_pitch = insn.dst_piece_pitch;
  const auto copy = [&]<size_t kPieces>() {
    for (size_t row = 0; row < kRows; ++row) {
      __builtin_prefetch(src + (row + kRows) * src_row_pitch);
      for (size_t piece = 0; piece < kPieces; ++piece) {
        if (row * kPieceBytes % Lookahead::kLineBytes == 0)
          __builtin_prefetch(dst + (row + kRows) * dst_row_pitch + piece * piece_pitch);
        std::memcpy(dst + row * dst_row_pitch + piece * piece_pitch, src + row * src_row_pitch + piece * kPieceBytes,
                    kPieceBytes);
      }
    }
    dst += kPieces * piece_pitch;
    src += kPieces * kPieceBytes;
  };
  size_t pieces = insn.row_bytes / kPieceBytes;
  for (; pieces >= kLinePieces; pieces -= kLinePieces) copy.template operator()<kLinePieces>();
  if (pieces != 0) copy.template operator()<1>();
}

template <size_t kPieceBytes>
void CopyMatrixToNz(const NdToNzCopy& insn, std::byte* dst, const std::byte* src) {
  constexpr size_t kRowsAtOnce = 4;
  size_t row = 0;
  for (; row + kRowsAtOnce <= insn.rows; row += kRowsAtOnce) {
    CopyWholePieces<kPieceBytes, kRowsAtOnce>(insn, dst + row * insn.dst_row_pitch, src + row * insn.src_row_pitch);
  }
  for (; row < insn.rows; ++row) {
    CopyWholePieces<kPieceBytes, 1>(insn, dst + row * insn.dst_row_pitch, src + row * insn.src_row_pitch);
  }

  const size_t tail_bytes = insn.row_bytes % kPieceBytes;
  if (tail_bytes == 0) return;
  dst += insn.row_bytes / kPieceBytes * insn.dst_piece_pitch;
  src += insn.row_bytes - tail_bytes;
  for (row = 0; row < insn.rows; ++row, dst += insn.dst_row_pitch, src += insn.src_row_pitch) {
    std::memset(dst + tail_bytes / kBlockBytes * kBlockBytes, 0, tail_bytes % kBlockBytes != 0 ? kBlockBytes : 0);
    std::memcpy(dst, src, tail_bytes);
  }
}

void CopyColumnsToNz(const NdToNzCopy& insn, std::byte* dst, const std::byte* src) {
  VisitWidth(insn.element_bits, [&]<typename T>(T) {
    for (size_t at = 0; at < insn.row_bytes; at += kBlockBytes, dst += insn.dst_piece_pitch) {
      const size_t columns = std::min<size_t>(kBlockBytes, insn.row_bytes - at) / sizeof(T);
      for (size_t row = 0; columns * sizeof(T) < kBlockBytes && row < insn.rows; ++row)
        std::memset(dst + row * insn.dst_row_pitch, 0, kBlockBytes);
      TransposeRows<T>(columns, insn.rows, RowsFrom(dst, insn.dst_row_pitch),
                       RowsFrom(src + at / sizeof(T) * insn.src_row_pitch, insn.src_row_pitch));
    }
  });
}

void CopyToSmallPieces(const NdToNzCopy& insn, std::byte* dst, const std::byte* src) {
  const size_t bytes = insn.element_bits / 8;
  const size_t row_pitch = insn.is_column_major ? bytes : insn.src_row_pitch;
  const size_t column_pitch = insn.is_column_major ? insn.src_row_pitch : bytes;
  std::memset(dst, 0, RoundUpTo(insn.rows * insn.piece_bytes, kBlockBytes));
  for (size_t row = 0; row < insn.rows; ++row) {
    for (size_t column = 0; column < insn.row_bytes / bytes; ++column)
      std::memcpy(dst + row * insn.piece_bytes + column * bytes, src + row * row_pitch + column * column_pitch, bytes);
  }
}

/// One line of the innermost dimension, with its padding. `src` is null if the whole line is padding.
template <typename T>
void CopyLine(const GridCopy& insn, T* dst, const std::byte* src) {
  const auto [size, before, after, src_stride, dst_stride] = insn.dimensions[0];
  const auto load = [src, pitch = src_stride * sizeof(T)](size_t i) {
    T element;
    std::memcpy(&element, src + i * pitch, sizeof(T));
    return element;
  };
  const auto fill = [dst, stride = dst_stride](size_t first, size_t count, T value) {
    if (stride == 1) return static_cast<void>(std::fill_n(dst + first, count, value));
    for (size_t i = first; i < first + count; ++i) dst[i * stride] = value;
  };
  const T padding = insn.padding.As<T>();
  if (src == nullptr) return fill(0, insn.dimensions[0].padded(), padding);
  fill(0, before, insn.pads_with_nearest ? load(0) : padding);
  if (src_stride == 1 && dst_stride == 1) {
    std::memcpy(dst + before, src, size * sizeof(T));
  } else if (src_stride == 0) {
    fill(before, size, load(0));
  } else {
    for (size_t i = 0; i < size; ++i) dst[(before + i) * dst_stride] = load(i);
  }
  fill(before + size, after, insn.pads_with_nearest ? load(size - 1) : padding);
}

}  // namespace

void Execute(const GridCopy& insn) {
  const auto& [inner, middle, outer] = insn.dimensions;
  if (inner.size == 0 || middle.size == 0 || outer.size == 0) return;
  VisitWidth(8 * insn.element_bytes, [&]<typename T>(T) {
    for (uint64_t k = 0; k < outer.padded(); ++k) {
      for (uint64_t j = 0; j < middle.padded(); ++j) {
        const bool is_padding =
            insn.is_all_padding || (!insn.pads_with_nearest && !(outer.Holds(k) && middle.Holds(j)));
        const uint64_t first = outer.Nearest(k) * outer.src_stride + middle.Nearest(j) * middle.src_stride;
        CopyLine(insn, insn.dst.As<T>() + k * outer.dst_stride + j * middle.dst_stride,
                 is_padding ? nullptr : insn.src.host + first * sizeof(T));
      }
    }
  });
}

void Execute(const BurstCopy& insn) {
  const size_t bytes = insn.burst_bytes;
  if (bytes == 0 || insn.bursts == 0) return;
  if (!insn.is_atomic()) return CopyTile(insn.dst, insn.src, {bytes, insn.bursts, insn.dst_pitch, insn.src_pitch});
  for (size_t i = 0; i < insn.bursts; ++i)
    StoreAtomically((insn.dst + i * insn.dst_pitch).host, (insn.src + i * insn.src_pitch).host, bytes, insn.atomic);
}

void Execute(const PaddedCopy& insn) {
  if (insn.shape.length == 0 || insn.shape.count == 0) return;
  const size_t left = insn.left_bytes();
  const size_t data_end = left + insn.row_bytes();
  const size_t right = insn.padded_bytes() - data_end;
  const size_t value_bytes = std::min<size_t>(insn.element_bytes, sizeof(insn.pad.bits));
  const size_t burst_pitch = insn.is_compact ? insn.shape.length : insn.dst_pitch();
  CopyTile(insn.dst + left, insn.src, {insn.shape.length, insn.shape.count, burst_pitch, insn.src_pitch()});
  for (size_t i = 0; left + right != 0 && i < insn.rows(); ++i) {
    std::byte* row = insn.dst.host + i * burst_pitch;
    if (insn.uses_pad_value()) {
      FillPadding(row, left, &insn.pad.bits, value_bytes);
      FillPadding(row + data_end, right, &insn.pad.bits, value_bytes);
    } else if (right != 0) {
      FillPadding(row + data_end, right, row, insn.element_bytes);
    }
  }
}

void Execute(const NdToNzCopy& insn) {
  if (insn.rows == 0 || insn.row_bytes == 0) return;
  const auto copy = insn.piece_bytes < kBlockBytes    ? CopyToSmallPieces
                    : insn.is_column_major            ? CopyColumnsToNz
                    : insn.piece_bytes == kBlockBytes ? CopyMatrixToNz<kBlockBytes>
                                                      : CopyMatrixToNz<2 * kBlockBytes>;
  if (insn.src.memory == Memory::kGlobal && insn.matrices == 1 && !insn.is_column_major)
    Lookahead::OfThisThread().NoteLoad({insn.src.host, insn.row_bytes, insn.rows, insn.src_row_pitch});
  for (size_t i = 0; i < insn.matrices; ++i) {
    copy(insn, insn.dst.host + i * insn.dst_matrix_pitch, insn.src.host + i * insn.src_matrix_pitch);
  }
}

void Execute(const VectorCopy& insn) {
  const DenseKernel copy = [](std::byte* dst, const Sources& sources, size_t count, const void* bits) {
    std::memmove(dst, sources[0], count * *static_cast<const uint32_t*>(bits) / 8);
  };
  MapLanes(insn.lanes, {insn.dst, insn.element_bits}, {{insn.src, insn.element_bits}}, copy, &insn.element_bits);
}

}  // namespace belay::detail
