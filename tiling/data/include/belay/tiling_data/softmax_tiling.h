// The tiling of the Softmax family, which both the host and a kernel can compute.
#pragma once

#include "belay/tiling_data/routine_tilings.h"
#include "belay/tiling_data/row_scratch.h"

namespace belay::detail {

/// Rows in a pass are best a multiple of this, which the vendor calls a basic block.
inline constexpr uint32_t kBasicBlockRows = 8;

/// All zero if `scratch_bytes` does not hold one row.
template <typename Tiling>
constexpr Tiling TileSoftmax(uint32_t rows, uint32_t columns, uint32_t statistic_bytes, const RowScratch& need,
                             uint32_t scratch_bytes) {
  uint32_t split = need.RowsIn(scratch_bytes, rows);
  if (split == 0 || statistic_bytes == 0) return {};
  if (split < rows && split > kBasicBlockRows) split -= split % kBasicBlockRows;
  const uint32_t width = kBlockBytes / statistic_bytes, tail = rows % split;
  return {rows,  columns, rows * columns, rows,         width, rows * width,   split,       columns, split * columns,
          split, width,   split * width,  rows / split, tail,  tail * columns, tail * width};
}

}  // namespace belay::detail
