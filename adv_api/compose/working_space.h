// Where a routine keeps its intermediate values. That is not the caller's scratch space, which is the device's affair.
#pragma once

#include <algorithm>

#include "adv_api/compose/matrix.h"
#include "adv_api/compose/working_needs.h"

namespace belay::detail {

/// The rows that a routine takes at once, with room for their intermediate values.
class Pass {
 public:
  Pass(uint32_t first_row, uint32_t row_count, Address start, Address end)
      : first(first_row), rows(row_count), next_(start), end_(end) {}

  Matrix Of(const Matrix& whole) const { return whole.Rows(first, rows); }

  Matrix Take(uint32_t row_count, uint32_t columns, DataType type = DataType::kFloat);
  Matrix TakeRows(uint32_t columns, DataType type = DataType::kFloat) { return Take(rows, columns, type); }
  Matrix TakeStatistic() { return TakeRows(kStatisticColumns); }
  /// For ReduceRows. It has no columns if `src` needs no folding.
  Matrix TakeAccumulator(const Matrix& src) {
    return TakeRows(working_needs::Accumulator(src.BytesOf(src.columns)) / src.BytesOf(1), src.type);
  }

  const uint32_t first, rows;

 private:
  Address next_, end_;
};

/// A pass over some of the columns.
struct Tile : Pass {
  Matrix Of(const Matrix& whole) const { return whole.Rows(first, rows).Columns(first_column, columns); }
  Matrix TakeTile(DataType type = DataType::kFloat) { return TakeRows(columns, type); }

  uint32_t first_column, columns;
};

using row_scratch::PiecesOf;

/// The part of the core's working space that one call uses.
class WorkingSpace {
 public:
  /// `tiled_rows`, unless 0, limits the rows of a pass.
  WorkingSpace(const RowScratch& need, uint32_t rows, uint32_t tiled_rows = 0);
  ~WorkingSpace();
  WorkingSpace(const WorkingSpace&) = delete;
  WorkingSpace& operator=(const WorkingSpace&) = delete;

  /// Room for values that outlive a pass, out of the need's fixed part.
  Matrix TakeShared(uint32_t rows, uint32_t columns, DataType type = DataType::kFloat);

  template <typename Body>
  void ForEachPass(Body body) const {
    for (uint32_t first = 0; first < rows_; first += rows_per_pass_) {
      Pass pass = PassAt(first, std::min(rows_per_pass_, rows_ - first));
      body(pass);
    }
  }

  /// For an element-wise routine, whose rows are pieces as PiecesOf counts them. Long rows are split between tiles.
  template <typename Body>
  void ForEachTile(uint32_t rows, uint32_t columns, Body body) const {
    if (rows == 0 || columns == 0) return;
    const uint32_t tile_columns = std::min(columns, rows_per_pass_ * row_scratch::kPieceLength);
    const uint32_t tile_rows = rows_per_pass_ / PiecesOf(1, tile_columns);
    for (uint32_t row = 0; row < rows; row += tile_rows) {
      for (uint32_t column = 0; column < columns; column += tile_columns) {
        Tile tile = {PassAt(row, std::min(tile_rows, rows - row)), column, std::min(tile_columns, columns - column)};
        body(tile);
      }
    }
  }

 private:
  Pass PassAt(uint32_t first, uint32_t rows) const {
    return {first, rows, start_ + shared_bytes_, start_ + used_bytes_};
  }

  Address start_;
  uint32_t rows_, rows_per_pass_;
  uint32_t used_bytes_, shared_bytes_ = 0;
};

}  // namespace belay::detail
