// The operands of the Softmax family, in either layout.
#pragma once

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/detail/softmax_calls.h"

namespace belay::detail {

/// A tensor with the shape of the source.
class SoftmaxRows {
 public:
  SoftmaxRows(const char* name, const AnyTensor& tensor, const SoftmaxShape& shape);

  /// Whether its rows must be brought into scratch space to be worked on.
  bool needs_staging() const { return is_fractal_ || stored_.type != DataType::kFloat; }
  /// All that it occupies.
  const Matrix& stored() const { return stored_; }

  /// Where to compute the rows of a pass: in the tensor itself, or else in the pass's scratch space.
  Matrix PlaceFor(Pass& pass) const { return needs_staging() ? pass.TakeRows(stored_.columns) : pass.Of(stored_); }
  /// The rows of a pass as floats: where they are, or else in `staging`.
  Matrix Load(const Pass& pass, const Matrix& staging) const;
  /// `rows` is what PlaceFor gave, or any floats.
  void Store(const Pass& pass, const Matrix& rows) const;
  void FillRow(uint32_t row, Scalar value) const;

 private:
  /// Calls `visit(piece, first_column)` for each piece of some rows that is a matrix.
  template <typename Visit>
  void ForEachPiece(uint32_t first, uint32_t count, Visit visit) const;

  Matrix stored_;
  bool is_fractal_;
};

/// A caller's sums, maxima or the like. It has no rows if the tensor is absent.
Matrix StatisticOf(const char* name, const AnyTensor& tensor, const SoftmaxShape& shape);

/// The device takes the rows of a tiling's pass, and at least one. Its need in the NZ layout is not known.
inline ScratchRange ScratchOfPass(const RowScratch& row, const SoftmaxShape& shape) {
  if (shape.is_fractal) return {};
  return ScratchRange::OfRows(row, std::min(shape.tiled_rows, shape.info.oriSrcM));
}

}  // namespace belay::detail
