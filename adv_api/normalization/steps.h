// Steps that the normalisations share. All their matrices hold floats.
#pragma once

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/detail/norm_calls.h"
#include "belay/core/report.h"

namespace belay::detail {

/// Whole rows, with their padding.
inline Matrix RowsOf(const char* name, const AnyTensor& tensor, const NormShape& shape) {
  CheckRange("the length of a row", shape.columns, 1, shape.pitch);
  return AlignedMatrixOf(name, tensor, shape.rows, shape.pitch, shape.pitch);
}

/// A packed value for each row. It has no rows if the tensor is absent.
inline Matrix OptionalColumnOf(const char* name, const AnyTensor& tensor, uint32_t rows) {
  return tensor.is_present ? ColumnOf(name, tensor, rows) : Matrix{};
}

/// `dst` itself if it holds floats, or else scratch space from which Convert can store it.
inline Matrix PlaceFor(const Matrix& dst, Pass& pass) {
  return dst.type == DataType::kFloat ? dst : pass.Take(dst.rows, dst.columns);
}

/// The mean of the first `columns` of each row. `accumulator` may be `rows` itself.
inline void MeanOfRows(const Matrix& mean, const Matrix& rows, uint32_t columns, const Matrix& accumulator) {
  ReduceRows(ReduceOp::kSum, mean, rows.Columns(0, columns), accumulator);
  Apply(ScalarOp::kMul, mean, mean, 1.0F / columns);
}

/// The mean of the squares of `rows` - `shift`, which may be absent. `spare` has room for the rows.
inline void MeanSquareOfRows(const Matrix& mean, const Matrix& rows, uint32_t columns, const Matrix& shift,
                             const Matrix& spare) {
  SumSquaresOfRows(mean, rows.Columns(0, columns), shift, spare);
  Apply(ScalarOp::kMul, mean, mean, 1.0F / columns);
}

inline void VarianceToRstd(const Matrix& statistic, float epsilon) {
  Apply(ScalarOp::kAdd, statistic, statistic, epsilon);
  Apply(UnaryOp::kRsqrt, statistic, statistic);
}

}  // namespace belay::detail
