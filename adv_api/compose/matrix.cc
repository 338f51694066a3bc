#include "adv_api/compose/matrix.h"

#include <algorithm>

#include "belay/basic_api/pipe/tpipe.h"
#include "belay/core/report.h"
#include "belay/isa/vector_fill.h"

namespace belay::detail {
namespace {

Saturation CurrentSaturation() { return CurrentCore().vector.saturation; }

uint32_t LanesOf(const Matrix& matrix) { return LanesPerRepeat(BitsOf(matrix.type)); }

/// Repeats that step along one row.
Operand AlongRow(const Matrix& matrix, uint32_t row, uint32_t lanes) {
  const Address start = matrix.Rows(row, 1).at;
  return matrix.repeats_block ? Operand{start, 0, 0} : Operand::Dense(start, BitsOf(matrix.type), lanes);
}

/// Repeats that step down the rows.
Operand DownStrip(const Matrix& matrix, uint32_t first_column) {
  return {matrix.Columns(first_column, 0).at, static_cast<uint16_t>(matrix.repeats_block ? 0 : 1),
          static_cast<uint16_t>(matrix.BytesOf(matrix.pitch) / kBlockBytes)};
}

/// Covers dst with as few instructions as its shape allows: one, one for each row, or one for each strip of columns.
/// `issue` takes the lanes and an operand for each matrix.
template <typename IssueOne, typename... Sources>
void Cover(IssueOne issue, const Matrix& dst, const Sources&... sources) {
  if (dst.rows == 0 || dst.columns == 0) return;
  const uint32_t lanes = std::min({LanesOf(dst), LanesOf(sources)...});
  const auto adjoins = [&](const Matrix& matrix) { return matrix.pitch == dst.columns && !matrix.repeats_block; };
  if ((adjoins(dst) && ... && adjoins(sources))) {
    issue(Lanes::Counted(dst.rows * dst.columns, lanes), AlongRow(dst, 0, lanes), AlongRow(sources, 0, lanes)...);
  } else if (dst.pitch != 0 && dst.rows <= 2 * CeilDivide(dst.columns, lanes)) {
    for (uint32_t row = 0; row < dst.rows; ++row) {
      issue(Lanes::Counted(dst.columns, lanes), AlongRow(dst, row, lanes), AlongRow(sources, row, lanes)...);
    }
  } else {
    for (uint32_t first = 0; first < dst.columns; first += lanes) {
      issue(Lanes::Masked(FirstLanes(dst.columns - first), dst.rows, lanes), DownStrip(dst, first),
            DownStrip(sources, first)...);
    }
  }
  Finish();
}

void IssueBinary(BinaryOp op, DataType type, const Lanes& lanes, Operand dst, Operand lhs, Operand rhs) {
  Issue(VectorBinary{op, type, dst, lhs, rhs, lanes, CurrentSaturation()});
}

FloatRows RowsOf(const Matrix& matrix) { return matrix.rows == 0 ? FloatRows{} : FloatRows{matrix.at, matrix.pitch}; }

}  // namespace

Matrix MatrixOf(const char* name, const AnyTensor& tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
  if (tensor.at.memory != Memory::kUb) Fail(FindingKind::kBadParameter, "%s must be a tensor in UB", name);
  // A kernel may run past the size of a view, as long as it stays in the buffer behind it.
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(tensor.at.host));
  const uint64_t in_buffer = uint64_t{std::max(tensor.at.buffer_end, offset) - offset} * 8 / BitsOf(tensor.type);
  const uint64_t held = std::min<uint64_t>(std::max<uint64_t>(tensor.size, in_buffer), INT32_MAX / 8);
  const uint64_t needed = rows == 0 ? 0 : uint64_t{rows - 1} * pitch + columns;
  if (needed > held) {
    // The device runs on into the next buffer. Only the end of UB stops it.
    static constexpr const char* kCause = "the shape needs %lu elements of %s, which holds %lu";
    const uint32_t capacity = ArchitectureOf(CurrentCore().arch).CapacityOf(Memory::kUb);
    if (needed > uint64_t{capacity - std::min(offset, capacity)} * 8 / BitsOf(tensor.type))
      Fail(FindingKind::kBadParameter, kCause, needed, name, held);
    Remark(Severity::kError, FindingKind::kBadParameter, kCause, needed, name, held);
  }
  return {tensor.at, tensor.type, rows, columns, pitch};
}

Matrix AlignedMatrixOf(const char* name, const AnyTensor& tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
  if (columns > pitch) {
    Fail(FindingKind::kBadParameter, "the rows of %s have %u elements, and only %u with their padding", name, columns,
         pitch);
  }
  const Matrix matrix = MatrixOf(name, tensor, rows, columns, pitch);
  if (rows > 1 && matrix.BytesOf(pitch) % kBlockBytes != 0) {
    Fail(FindingKind::kMisaligned, "the rows of %s take %u bytes, and must be padded to a multiple of %u", name,
         matrix.BytesOf(pitch), kBlockBytes);
  }
  return matrix;
}

void Apply(UnaryOp op, const Matrix& dst, const Matrix& src) {
  Cover([&](const Lanes& lanes, Operand to,
            Operand from) { Issue(VectorUnary{op, dst.type, to, from, lanes, CurrentSaturation()}); },
        dst, src);
}

void Apply(BinaryOp op, const Matrix& dst, const Matrix& lhs, const Matrix& rhs) {
  Cover([&](const Lanes& lanes, auto... operands) { IssueBinary(op, dst.type, lanes, operands...); }, dst, lhs, rhs);
}

void Apply(ScalarOp op, const Matrix& dst, const Matrix& src, float scalar) {
  Apply(op, dst, src, dst.type == DataType::kHalf ? Scalar::Of(static_cast<Half>(scalar)) : Scalar::Of(scalar));
}

void Apply(ScalarOp op, const Matrix& dst, const Matrix& src, Scalar scalar) {
  Cover([&](const Lanes& lanes, Operand to,
            Operand from) { Issue(VectorScalar{op, dst.type, to, from, scalar, lanes, CurrentSaturation()}); },
        dst, src);
}

void Apply(MultiplyAddOp op, const Matrix& dst, const Matrix& lhs, const Matrix& rhs) {
  Cover(
      [&](const Lanes& lanes, auto... operands) {
        Issue(VectorMultiplyAdd{op, dst.type, lhs.type, operands..., {}, lanes, CurrentSaturation()});
      },
      dst, lhs, rhs);
}

void Apply(const RowSteps& steps, const Matrix& dst, const Matrix& src) {
  if (dst.rows == 0) return;
  if (dst.columns % kStatisticColumns == 0) {
    Issue(RowMap{dst.rows, dst.columns, RowsOf(dst), RowsOf(src), RowsOf(steps.shift), steps.exponentiates,
                 RowsOf(steps.scale), steps.divides, RowsOf(steps.gamma).at, RowsOf(steps.beta).at});
    return Finish();
  }
  // A single row may end within a block.
  Matrix x = src;
  if (steps.shift.rows != 0) Apply(BinaryOp::kSub, dst, std::exchange(x, dst), steps.shift.AlongRows());
  if (steps.exponentiates) Apply(UnaryOp::kExp, dst, std::exchange(x, dst));
  if (steps.scale.rows != 0) Apply(steps.divides ? BinaryOp::kDiv : BinaryOp::kMul, dst, x, steps.scale.AlongRows());
  if (steps.gamma.rows != 0) Apply(MultiplyAddOp::kScaleDst, dst, steps.gamma.DownColumns(), steps.beta.DownColumns());
}

void Fill(const Matrix& dst, Scalar value) {
  Cover([&](const Lanes& lanes, Operand to) { Issue(VectorFill{FillPattern::kConstant, dst.type, to, value, lanes}); },
        dst);
}

void FillAscending(const Matrix& row) {
  Issue(VectorFill{FillPattern::kAscending, row.type, {row.at}, {}, Lanes::Counted(row.columns, LanesOf(row))});
  Finish();
}

void Convert(const Matrix& dst, const Matrix& src) {
  if (dst.type == src.type) return Copy(dst, src);
  const CastMode mode =
      (CastModesOf(dst.type, src.type, CurrentCore().arch) & kUnnamedMode) != 0 ? CastMode::kNone : CastMode::kRint;
  const Saturation saturation = {.floats = CurrentSaturation().floats};
  Cover([&](const Lanes& lanes, Operand to,
            Operand from) { Issue(VectorConvert{dst.type, src.type, mode, to, from, lanes, saturation}); },
        dst, src);
}

Matrix AsFloats(const Matrix& src, const Matrix& staging) {
  if (src.type == DataType::kFloat) return src;
  Convert(staging, src);
  return staging;
}

void Move(const Rearrange& move) {
  Issue(move);
  Finish();
}

void Copy(const Matrix& dst, const Matrix& src) {
  if (dst.at.host == src.at.host && dst.pitch == src.pitch) return;
  Move({dst.at,
        src.at,
        dst.BytesOf(1),
        dst.BytesOf(dst.columns),
        {dst.rows, dst.BytesOf(dst.pitch), src.BytesOf(src.pitch)}});
}

void CopyTransposed(const Matrix& dst, const Matrix& src) {
  const uint32_t bytes = dst.BytesOf(1);
  Move({dst.at, src.at, bytes, bytes, {dst.columns, bytes, src.pitch * bytes}, {dst.rows, dst.pitch * bytes, bytes}});
}

void Spread(const Matrix& dst, const Matrix& src) {
  const uint32_t bytes = dst.BytesOf(1);
  Move({dst.at, src.at, bytes, bytes, {dst.columns, bytes, 0}, {dst.rows, dst.pitch * bytes, src.pitch * bytes}});
}

Matrix FoldRows(BinaryOp op, const Matrix& accumulator, const Matrix& src) {
  const uint32_t lanes = LanesOf(src);
  const uint32_t strips = CeilDivide(src.columns, lanes);
  const Matrix folded = accumulator.Columns(0, std::min(src.columns, lanes));
  const bool is_fold = op == BinaryOp::kAdd || op == BinaryOp::kMax || op == BinaryOp::kMin;
  if (is_fold && src.type == DataType::kFloat && src.columns >= lanes && src.rows != 0) {
    const FoldOp fold = op == BinaryOp::kAdd ? FoldOp::kSum : op == BinaryOp::kMax ? FoldOp::kMax : FoldOp::kMin;
    Issue(RowFold{fold, src.rows, src.columns, RowsOf(accumulator), RowsOf(src)});
    Finish();
    return folded;
  }
  // The first step reads two whole strips if there are two, which saves a copy.
  const uint32_t first_step = src.columns >= 2 * lanes ? 2 : 1;
  if (first_step == 2) {
    Apply(op, folded, src.Columns(lanes, lanes), src);
  } else {
    Copy(folded, src);
  }
  if (src.rows + first_step < strips) {
    for (uint32_t row = 0; row < src.rows; ++row) {
      const Operand total = {folded.Rows(row, 1).at, 1, 0};
      IssueBinary(op, src.type, Lanes::Counted(src.columns - first_step * lanes, lanes), total,
                  AlongRow(src.Columns(first_step * lanes, 0), row, lanes), total);
    }
    Finish();
  } else {
    for (uint32_t first = first_step * lanes; first < src.columns; first += lanes) {
      const uint32_t count = std::min(lanes, src.columns - first);
      Apply(op, folded.Columns(0, count), src.Columns(first, count), folded);
    }
  }
  return folded;
}

void ReduceRows(ReduceOp op, const Matrix& dst, const Matrix& src, const Matrix& accumulator) {
  const BinaryOp step = op == ReduceOp::kSum ? BinaryOp::kAdd : op == ReduceOp::kMax ? BinaryOp::kMax : BinaryOp::kMin;
  const Matrix folded = src.columns > LanesOf(src) ? FoldRows(step, accumulator, src) : src;
  Issue(VectorReduce{op, ReduceScope::kRepeat, src.type, dst.at, static_cast<uint16_t>(dst.pitch), DownStrip(folded, 0),
                     Lanes::Masked(FirstLanes(folded.columns), src.rows, LanesOf(src)), &CurrentCore().vector.results,
                     CurrentSaturation().floats, ExtremeLayout::kValue});
  Finish();
  if (dst.columns > 1) Spread(dst.Columns(1, dst.columns - 1), dst);
}

void SumSquaresOfRows(const Matrix& dst, const Matrix& src, const Matrix& shift, const Matrix& accumulator) {
  const Matrix squares = accumulator.Columns(0, std::min(src.columns, LanesOf(src)));
  if (src.columns >= LanesOf(src)) {
    Issue(RowFold{FoldOp::kSumOfSquares, src.rows, src.columns, RowsOf(accumulator), RowsOf(src), RowsOf(shift)});
    Finish();
  } else {
    if (shift.rows != 0) Apply(BinaryOp::kSub, squares, src, shift.AlongRows());
    const Matrix& distances = shift.rows != 0 ? squares : src;
    Apply(BinaryOp::kMul, squares, distances, distances);
  }
  ReduceRows(ReduceOp::kSum, dst, squares, {});
}

void AccumulateColumns(BinaryOp op, const Matrix& total, const Matrix& src) {
  const Matrix every_row = total.DownColumns().Rows(0, src.rows);
  Apply(op, every_row, src, every_row);
}

void ReduceColumns(BinaryOp op, const Matrix& total, const Matrix& src) {
  Copy(total, src);
  AccumulateColumns(op, total, src.Rows(1, src.rows - 1));
}

void LoadStatistic(const Matrix& statistic, const Matrix& src, const Matrix& spare) {
  if (src.type == statistic.type) return Spread(statistic, src);
  const Matrix narrow = {spare.at, src.type, statistic.rows, statistic.columns, statistic.pitch};
  Spread(narrow, src);
  Convert(statistic, narrow);
}

void StoreStatistic(const Matrix& dst, const Matrix& statistic, const Matrix& spare) {
  if (dst.type == statistic.type) return Spread(dst, statistic);
  const Matrix narrow = {spare.at, dst.type, statistic.rows, statistic.columns, statistic.pitch};
  Convert(narrow, statistic);
  Spread(dst, narrow);
}

void WaitForVectorPipe() { WaitBetween(AscendC::HardEvent::V_S, Pipe::kVector, Pipe::kScalar); }

void WaitBetween(AscendC::HardEvent kind, Pipe from, Pipe to) {
  const AscendC::TPipe* pipe = GetTPipePtr();
  const Event event = {from, to, pipe != nullptr ? int32_t{pipe->FetchEventID(kind)} : EVENT_ID7};
  Issue(SetEvent{event});
  Issue(WaitEvent{event});
}

Scalar ReadScalar(const Matrix& src, uint32_t row, uint32_t column) {
  const Address at = src.Rows(row, 1).Columns(column, 1).at;
  constexpr auto kLoad = ScalarAccess::Kind::kLoad;
  if (BitsOf(src.type) == 8) return {ScalarElement<uint8_t>(kLoad, at)};
  return {BitsOf(src.type) == 16 ? ScalarElement<uint16_t>(kLoad, at) : ScalarElement<uint32_t>(kLoad, at)};
}

}  // namespace belay::detail
