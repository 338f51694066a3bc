// Whole-matrix steps from which the routines are composed. Each issues plain vector instructions and then a barrier,
// so one step may read what the step before it wrote.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/isa/sync.h"
#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_convert.h"
#include "belay/isa/vector_multiply_add.h"
#include "belay/isa/vector_reduce.h"
#include "belay/isa/vector_rows.h"
#include "belay/isa/vector_special.h"
#include "belay/isa/vector_unary.h"

namespace belay::detail {

/// The columns of a statistic: a matrix of floats that holds one value in each row, repeated to fill a block.
inline constexpr uint32_t kStatisticColumns = kBlockBytes / sizeof(float);

/// Rows in UB. For arithmetic each must start on a block boundary.
struct Matrix {
  uint32_t BytesOf(uint64_t elements) const { return elements * BitsOf(type) / 8; }

  Matrix Rows(uint32_t first, uint32_t count) const {
    return {at + BytesOf(uint64_t{first} * pitch), type, count, columns, pitch, repeats_block};
  }
  Matrix Columns(uint32_t first, uint32_t count) const {
    return {repeats_block ? at : at + BytesOf(first), type, rows, count, pitch, repeats_block};
  }
  /// The same memory as other rows, which adjoin apart from padding to whole blocks.
  Matrix Reshaped(uint32_t new_rows, uint32_t new_columns, DataType new_type = DataType::kFloat) const {
    return {at, new_type, new_rows, new_columns, RoundUpTo(new_columns, 8 * kBlockBytes / BitsOf(new_type))};
  }
  /// As a source: the first row stands for every row.
  Matrix DownColumns() const { return {at, type, rows, columns, 0, repeats_block}; }
  /// As a source: the first block of each row stands for all its blocks.
  Matrix AlongRows() const { return {at, type, rows, columns, pitch, true}; }

  Address at;
  DataType type;
  uint32_t rows, columns;
  uint32_t pitch;  ///< In elements.
  bool repeats_block = false;
};

/// The elements of `tensor` as a matrix. Fails unless it holds them. `name` is the parameter as the vendor spells it.
Matrix MatrixOf(const char* name, const AnyTensor& tensor, uint32_t rows, uint32_t columns, uint32_t pitch);

/// As MatrixOf, and fails unless each row starts on a block boundary.
Matrix AlignedMatrixOf(const char* name, const AnyTensor& tensor, uint32_t rows, uint32_t columns, uint32_t pitch);

inline Matrix RowOf(const char* name, const AnyTensor& tensor, uint32_t count) {
  return MatrixOf(name, tensor, 1, count, count);
}
/// A value for each row, packed.
inline Matrix ColumnOf(const char* name, const AnyTensor& tensor, uint32_t count) {
  return MatrixOf(name, tensor, count, 1, 1);
}

/// Lets later vector instructions read what earlier ones wrote.
inline void Finish() { Issue(Barrier{Pipe::kVector, false}); }

/// Leaves bytes of UB undefined for the checker.
inline void Discard(Address start, uint32_t bytes) {
  if (bytes == 0) return;
  Issue(DiscardScratch{start, bytes});
  Finish();
}

// dst gives the shape. A source may be dst itself.
void Apply(UnaryOp op, const Matrix& dst, const Matrix& src);
void Apply(BinaryOp op, const Matrix& dst, const Matrix& lhs, const Matrix& rhs);
void Apply(ScalarOp op, const Matrix& dst, const Matrix& src, Scalar scalar);
void Apply(ScalarOp op, const Matrix& dst, const Matrix& src, float scalar);
void Apply(MultiplyAddOp op, const Matrix& dst, const Matrix& lhs, const Matrix& rhs);
/// What RowMap does to whole rows of floats, padding included. A matrix without rows is absent.
struct RowSteps {
  Matrix shift = {};
  bool exponentiates = false;
  Matrix scale = {};
  bool divides = false;
  Matrix gamma = {}, beta = {};
};
void Apply(const RowSteps& steps, const Matrix& dst, const Matrix& src);
void Fill(const Matrix& dst, Scalar value);
/// Numbers the columns of a single row, from 0.
void FillAscending(const Matrix& row);

/// Converts with ties to even, or copies between two matrices of one type.
void Convert(const Matrix& dst, const Matrix& src);

/// `src` itself if it holds floats, or else `staging` after converting `src` into it.
Matrix AsFloats(const Matrix& src, const Matrix& staging);

/// Issues one move, whose operands need no alignment to blocks.
void Move(const Rearrange& move);
/// Copies rows that may start anywhere.
void Copy(const Matrix& dst, const Matrix& src);
void CopyTransposed(const Matrix& dst, const Matrix& src);
/// Fills each row of dst with the first element of that row of src.
void Spread(const Matrix& dst, const Matrix& src);

/// Fills each row of `dst` with the sum or extreme of that row of `src`. A row longer than a repeat is first folded
/// into a repeat of `accumulator`, which may be `src` itself.
void ReduceRows(ReduceOp op, const Matrix& dst, const Matrix& src, const Matrix& accumulator);
/// As ReduceRows of the squares of `src` - `shift`, all floats. `accumulator` has room for `src`, and is not `src`.
void SumSquaresOfRows(const Matrix& dst, const Matrix& src, const Matrix& shift, const Matrix& accumulator);
/// Folds each row of `src` into the one repeat that a row of `accumulator` holds, and returns those columns of it.
Matrix FoldRows(BinaryOp op, const Matrix& accumulator, const Matrix& src);
/// Combines every row of `src` into the single row `total`.
void AccumulateColumns(BinaryOp op, const Matrix& total, const Matrix& src);
/// As AccumulateColumns, starting from the first row.
void ReduceColumns(BinaryOp op, const Matrix& total, const Matrix& src);

// Between a statistic and a caller's tensor of any type and pitch. `spare` has a block for each row.
void LoadStatistic(const Matrix& statistic, const Matrix& src, const Matrix& spare);
void StoreStatistic(const Matrix& dst, const Matrix& statistic, const Matrix& spare);

/// Orders the scalar pipe after the vector pipe, for ReadScalar.
void WaitForVectorPipe();
/// Sets and waits for an event of this kind, with an ID that the kernel is not using.
void WaitBetween(AscendC::HardEvent kind, Pipe from, Pipe to);
/// The bits of one element.
Scalar ReadScalar(const Matrix& src, uint32_t row, uint32_t column);

}  // namespace belay::detail
