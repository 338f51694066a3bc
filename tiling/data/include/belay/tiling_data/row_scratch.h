// The room of a routine that takes as many rows in one pass as fit.
#pragma once

#include <cstdint>

#include "belay/chip/architecture.h"

namespace belay::detail {

struct RowScratch {
  constexpr uint64_t BytesFor(uint64_t rows) const { return fixed + rows * per_row; }
  constexpr uint64_t MinBytes() const { return BytesFor(1); }
  /// How many of `rows` fit in `bytes`.
  constexpr uint32_t RowsIn(uint64_t bytes, uint32_t rows) const {
    if (bytes < MinBytes()) return 0;
    return bytes >= BytesFor(rows) ? rows : static_cast<uint32_t>((bytes - fixed) / per_row);
  }

  uint64_t per_row;
  uint64_t fixed = 0;
};

namespace row_scratch {

constexpr uint64_t WholeBlocks(uint64_t bytes) { return RoundUpTo<uint64_t>(bytes, kBlockBytes); }
constexpr uint64_t Floats(uint64_t count) { return WholeBlocks(4 * count); }

/// For an element-wise routine a row is a piece of this many elements, which fill whole blocks in any type.
inline constexpr uint32_t kPieceLength = 64;
constexpr uint32_t PiecesOf(uint32_t rows, uint32_t columns) { return rows * CeilDivide(columns, kPieceLength); }

}  // namespace row_scratch
}  // namespace belay::detail
