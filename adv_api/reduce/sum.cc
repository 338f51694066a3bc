#include "belay/adv_api/reduce/sum.h"

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/reduce/cumulative_sum.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

/// Leaves the sum of a row in the first element of `partials`, which holds one for each repeat of the row.
void SumAsTree(const Matrix& partials, Matrix row) {
  do {
    const Lanes lanes = Lanes::Counted(row.columns, LanesPerRepeat(BitsOf(row.type)));
    VectorRegisters& registers = CurrentCore().vector;
    Issue(VectorReduce{ReduceOp::kSum,
                       ReduceScope::kRepeat,
                       row.type,
                       partials.at,
                       1,
                       {row.at},
                       lanes,
                       &registers.results,
                       registers.saturation.floats});
    Finish();
    row = partials.Columns(0, lanes.repeats);
  } while (row.columns > 1);
}

}  // namespace

void Run(const SumCall& call) noexcept {
  const auto [rows, pitch, columns] = call.shape;
  CheckRange("n", columns, 1, pitch);
  const Matrix src = AlignedMatrixOf("srcTensor", call.src, rows, columns, pitch),
               dst = ColumnOf("dstTensor", call.dst, rows);
  const bool widens = call.sum_type != src.type;
  const uint32_t lanes = LanesPerRepeat(BitsOf(call.sum_type));
  if (!widens && columns <= lanes) {
    ReduceRows(ReduceOp::kSum, dst, src, {});
  } else {
    UseScratchWithoutRegisters(call.scratch,
                               {call.divides ? device_scratch::Mean(columns, src.BytesOf(1), BitsOf(call.sum_type) / 8)
                                             : device_scratch::Sum(columns, src.BytesOf(1))},
                               {src, dst});
    WorkingSpace space(working_needs::Sum(columns, BitsOf(call.sum_type) / 8, widens), 1);
    const Matrix wide = space.TakeShared(1, widens ? columns : 0);
    const Matrix partials = space.TakeShared(1, CeilDivide(columns, lanes), call.sum_type),
                 sum = partials.Columns(0, 1);
    for (uint32_t row = 0; row < rows; ++row) {
      SumAsTree(partials, widens ? AsFloats(src.Rows(row, 1), wide) : src.Rows(row, 1));
      if (widens) Apply(ScalarOp::kMul, sum, sum, 1.0F / columns);
      StoreStatistic(dst.Rows(row, 1), sum, wide);
    }
  }
  if (call.divides && !widens) Apply(ScalarOp::kMul, dst, dst, 1.0F / columns);
}

void Run(const XorSumCall& call) noexcept {
  const Matrix lhs = RowOf("src0Tensor", call.src0, call.count), rhs = RowOf("src1Tensor", call.src1, call.count);
  const Matrix dst = RowOf("dstTensor", call.dst, 1);
  UseScratchWithoutRegisters(call.scratch, {device_scratch::ReduceXorSum(lhs.BytesOf(call.count), call.reuses_source)},
                             {lhs, rhs, dst});
  WorkingSpace space(working_needs::kReduceXorSum, PiecesOf(1, call.count));
  const Matrix total = space.TakeShared(1, 1), partial = space.TakeShared(1, 1);
  Fill(total, {});
  space.ForEachTile(1, call.count, [&](Tile& tile) {
    const Matrix bits = tile.TakeTile(DataType::kInt16), terms = tile.TakeTile();
    Issue(VectorSpecial{SpecialOp::kXor,
                        bits.type,
                        {bits.at},
                        Operand{tile.Of(lhs).at},
                        Operand{tile.Of(rhs).at},
                        0,
                        Lanes::Counted(tile.columns, kMaxLanes)});
    Finish();
    ReduceRows(ReduceOp::kSum, partial, AsFloats(bits, terms), terms);
    Apply(BinaryOp::kAdd, total, total, partial);
  });
  Convert(dst, total);
  if (!call.reuses_source || ComputesInRegisters()) return;
  DiscardReusedSource(lhs, dst);
  DiscardReusedSource(rhs, dst);
}

// Sums always run down columns, so rows are transposed first.
void Run(const CumSumCall& call) noexcept {
  const auto [rows, columns] = call.shape;
  CheckRange("outter", rows, 1, UINT32_MAX);
  CheckRange("inner", columns, 1, UINT32_MAX);
  const Matrix src = AlignedMatrixOf("srcTensor", call.src, rows, columns, columns),
               dst = AlignedMatrixOf("dstTensor", call.dst, rows, columns, columns);
  const Matrix last_row = call.last_row.is_present ? RowOf("lastRowTensor", call.last_row, columns) : Matrix{};
  const auto accumulate = [&](const Matrix& terms) {
    for (uint32_t i = 1; !call.adds_in_tree && i < terms.rows; ++i)
      Apply(BinaryOp::kAdd, terms.Rows(i, 1), terms.Rows(i, 1), terms.Rows(i - 1, 1));
    // Sklansky's tree: the last sum of each span is added to all of the next span.
    for (uint32_t span = 1; call.adds_in_tree && span < terms.rows; span *= 2) {
      for (uint32_t first = span; first < terms.rows; first += 2 * span) {
        const Matrix later = terms.Rows(first, std::min(span, terms.rows - first));
        Apply(BinaryOp::kAdd, later, later, terms.Rows(first - 1, 1).DownColumns());
      }
    }
  };
  const bool widens = src.type != DataType::kFloat;
  if (!call.along_rows && !widens) {
    Copy(dst, src);
    accumulate(dst);
  } else {
    const uint32_t length = call.along_rows ? columns : rows, sums = call.along_rows ? rows : columns;
    const uint32_t width = kBlockBytes / src.BytesOf(1);
    UseScratchWithoutRegisters(call.scratch, device_scratch::CumSum(rows, columns, src.BytesOf(1), call.along_rows),
                               {src, dst, last_row});
    const WorkingSpace space(working_needs::CumSum(length, src.BytesOf(1), call.along_rows), CeilDivide(sums, width));
    space.ForEachPass([&](Pass& pass) {
      const uint32_t first = pass.first * width, count = std::min(pass.rows * width, sums - first);
      const Matrix work = pass.Take(length, count);
      const Matrix narrow = !call.along_rows ? dst.Columns(first, count)
                            : widens         ? pass.Take(length, count, src.type)
                                             : work;
      if (call.along_rows) CopyTransposed(narrow, src.Rows(first, count));
      Convert(work, call.along_rows ? narrow : src.Columns(first, count));
      accumulate(work);
      Convert(narrow, work);
      if (call.along_rows) CopyTransposed(dst.Rows(first, count), narrow);
    });
  }
  if (last_row.rows != 0) Copy(last_row, dst.Rows(rows - 1, 1));
}

}  // namespace belay::detail
