// The transposition that the vector unit and the cube's loads share. 16-byte vectors exist on every host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace belay::detail {

inline constexpr size_t kTileRowBytes = 16;

template <typename T>
using TileRow [[gnu::vector_size(kTileRowBytes)]] = T;

/// Alternates the lanes of `a` and `b`, from lane `kFirst` of each on.
template <size_t kFirst, typename Row, size_t... kLane>
Row Interleave(Row a, Row b, std::index_sequence<kLane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (kFirst + kLane / 2 + kLane % 2 * sizeof...(kLane))...);
}

/// Transposes a square of 16-byte rows, which it reads in full before it writes. The functions give each row's address.
template <typename T, class DstRow, class SrcRow>
[[gnu::always_inline]] inline void TransposeTile(DstRow dst_row, SrcRow src_row) {
  constexpr size_t kSide = kTileRowBytes / sizeof(T);
  TileRow<T> rows[kSide];
#pragma unroll
  for (size_t i = 0; i < kSide; ++i) std::memcpy(&rows[i], src_row(i), kTileRowBytes);
#pragma unroll
  for (size_t round = 1; round < kSide; round *= 2) {
    TileRow<T> shuffled[kSide];
#pragma unroll
    for (size_t i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = Interleave<0>(rows[i], rows[i + kSide / 2], std::make_index_sequence<kSide>());
      shuffled[2 * i + 1] = Interleave<kSide / 2>(rows[i], rows[i + kSide / 2], std::make_index_sequence<kSide>());
    }
    std::memcpy(rows, shuffled, sizeof(rows));
  }
#pragma unroll
  for (size_t i = 0; i < kSide; ++i) std::memcpy(dst_row(i), &rows[i], kTileRowBytes);
}

/// Transposes `rows` by `columns` elements into memory that they do not overlap. The functions give each row's address.
template <typename T, class DstRow, class SrcRow>
[[gnu::always_inline]] inline void TransposeRows(size_t rows, size_t columns, DstRow dst_row, SrcRow src_row) {
  constexpr size_t kSide = kTileRowBytes / sizeof(T);
  const size_t tiled_rows = rows / kSide * kSide;
  const size_t tiled_columns = columns / kSide * kSide;
  for (size_t row = 0; row < tiled_rows; row += kSide) {
    for (size_t column = 0; column < tiled_columns; column += kSide) {
      TransposeTile<T>([&](size_t i) { return dst_row(column + i) + row * sizeof(T); },
                       [&](size_t i) { return src_row(row + i) + column * sizeof(T); });
    }
  }
  for (size_t row = tiled_columns == columns ? tiled_rows : 0; row < rows; ++row) {
    for (size_t column = row < tiled_rows ? tiled_columns : 0; column < columns; ++column) {
      std::memcpy(dst_row(column) + row * sizeof(T), src_row(row) + column * sizeof(T), sizeof(T));
    }
  }
}

/// The addresses of evenly spaced rows.
template <typename Byte>
auto RowsFrom(Byte* first, size_t pitch) {
  return [=](size_t row) { return first + row * pitch; };
}

/// Calls `visit` with a value of the unsigned type of 8, 16 or 32 bits.
template <class Visit>
void VisitWidth(uint32_t bits, Visit visit) {
  if (bits == 8) return visit(uint8_t{});
  if (bits == 16) return visit(uint16_t{});
  if (bits == 64) return visit(uint64_t{});
  visit(uint32_t{});
}

}  // namespace belay::detail
