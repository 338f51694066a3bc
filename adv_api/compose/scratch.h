// The scratch space of one call.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "adv_api/compose/matrix.h"
#include "belay/tiling_data/row_scratch.h"

namespace belay::detail {

/// Fails unless `scratch` holds `needed` bytes. Returns all that it holds.
uint32_t RequireScratch(const AnyTensor& scratch, uint64_t needed);

/// Tells the checker if `scratch` is smaller than the vendor's library needs. On a chip whose library works in
/// registers the host's figures are only a bound, so it says nothing there.
void RemarkOnDeviceScratch(const AnyTensor& scratch, uint64_t needed);

/// Leaves undefined the `needed` bytes of `scratch` that the vendor's library would have used, unless `result` is
/// there.
void DiscardDeviceScratch(const AnyTensor& scratch, uint64_t needed, const Matrix& result);

/// Fails if one of the operands has an element among the first `bytes` bytes of `scratch`.
void RequireApartFromScratch(Address scratch, uint64_t bytes, std::initializer_list<Matrix> operands);

/// Fails if the two share memory without starting at the same place.
void RequireSameOrApart(const Matrix& dst, const Matrix& src);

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
    return TakeRows(row_scratch::Accumulator(src.BytesOf(src.columns)) / src.BytesOf(1), src.type);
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

/// What a routine may use of its caller's scratch tensor. When this ends, the contents are undefined.
class Scratch {
 public:
  /// `tiled_rows`, unless 0, limits the rows of a pass. The part that is used may overlap none of `operands`.
  Scratch(const AnyTensor& tensor, const RowScratch& need, uint32_t rows, std::initializer_list<Matrix> operands,
          uint32_t tiled_rows = 0);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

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
