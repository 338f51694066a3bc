#include "adv_api/normalization/steps.h"

namespace belay::detail {
namespace {

using enum BinaryOp;

/// rows = rows * gamma + beta, with a gamma and a beta for each row. `weight` and `spare` have a block for each row.
void ApplyRowWeights(const Matrix& rows, const Matrix& gamma, const Matrix& beta, const Matrix& weight,
                     const Matrix& spare) {
  LoadStatistic(weight, gamma, spare);
  Apply(kMul, rows, rows, weight.AlongRows());
  LoadStatistic(weight, beta, spare);
  Apply(kAdd, rows, rows, weight.AlongRows());
}

void MeanOfColumns(const Matrix& mean, const Matrix& rows, uint32_t terms) {
  ReduceColumns(kAdd, mean, rows);
  Apply(ScalarOp::kMul, mean, mean, 1.0F / terms);
}

}  // namespace

void Run(const BatchNormCall& call) noexcept {
  const NormOperands& operands = call.operands;
  const uint32_t batches = call.batches, width = 8 * kBlockBytes / BitsOf(operands.src.type);
  CheckRange("originalBLength", batches, 1, UINT32_MAX);
  const NormShape shape = {batches, call.columns, call.columns, 0};
  const Matrix src = RowsOf("inputX", operands.src, shape), dst = RowsOf("output", operands.dst, shape);
  const Matrix gamma = ColumnOf("gamm", operands.gamma, batches), beta = ColumnOf("beta", operands.beta, batches);
  const Matrix out_mean = RowOf("outputMean", call.mean, call.columns),
               out_variance = RowOf("outputVariance", call.variance, call.columns);
  RequireSameOrApart(dst, src);
  UseScratchWithoutRegisters(
      operands.scratch,
      ScratchRange::OfRows(device_scratch::BatchNorm(batches, call.columns, width), call.tiled_columns / width),
      {src, dst, gamma, beta, out_mean, out_variance});
  WorkingSpace space(working_needs::BatchNorm(batches, width), CeilDivide(call.columns, width),
                     call.tiled_columns / width);
  const Matrix weight = space.TakeShared(batches, kStatisticColumns);

  space.ForEachPass([&](Pass& pass) {
    const uint32_t first = pass.first * width, columns = std::min(pass.rows * width, call.columns - first);
    const Matrix work = pass.Take(batches, columns), spare = pass.Take(batches, columns);
    const Matrix mean = pass.Take(1, columns), spread = pass.Take(1, columns);
    const Matrix x = AsFloats(src.Columns(first, columns), work);
    MeanOfColumns(mean, x, batches);
    Apply(kSub, work, x, mean.DownColumns());
    Apply(kMul, spare, work, work);
    MeanOfColumns(spread, spare, batches);
    Convert(out_mean.Columns(first, columns), mean);
    Convert(out_variance.Columns(first, columns), spread);
    VarianceToRstd(spread, operands.epsilon);
    Apply(kMul, work, work, spread.DownColumns());
    ApplyRowWeights(work, gamma, beta, weight, spare);
    Convert(dst.Columns(first, columns), work);
  });
}

void Run(const GroupNormCall& call) noexcept {
  const GroupNormTiling& tiling = call.tiling;
  const NormOperands& operands = call.operands;
  const uint32_t channels = tiling.d, groups = tiling.n * tiling.g;
  if (tiling.c == 0 || uint64_t{channels} * tiling.g != tiling.c) {
    Fail(FindingKind::kBadParameter, "the tiling divides %u channels into %u groups of %u", tiling.c, tiling.g,
         channels);
  }
  const NormShape shape = {tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize, 0};
  const Matrix src = RowsOf("inputX", operands.src, shape), dst = RowsOf("output", operands.dst, shape);
  const Matrix gamma = ColumnOf("gamma", operands.gamma, tiling.c), beta = ColumnOf("beta", operands.beta, tiling.c);
  const Matrix out_mean = ColumnOf("outputMean", call.mean, groups),
               out_variance = ColumnOf("outputVariance", call.variance, groups);
  RequireSameOrApart(dst, src);
  const uint32_t copies = device_scratch::LayerNormCopies(src.BytesOf(1), /*reuses_source=*/true);
  UseScratchWithoutRegisters(
      operands.scratch,
      ScratchRange::OfRows(device_scratch::CopiesAndStatistics(copies, groups, channels * shape.pitch), 1),
      {src, dst, gamma, beta, out_mean, out_variance});
  WorkingSpace space(working_needs::GroupNorm(channels, shape.pitch), 1);
  const Matrix work = space.TakeShared(channels, shape.pitch), spare = space.TakeShared(channels, shape.pitch);
  const Matrix of_channel = space.TakeShared(channels, kStatisticColumns);
  const Matrix mean = space.TakeShared(1, kStatisticColumns), spread = space.TakeShared(1, kStatisticColumns);
  const auto average = [&](const Matrix& result, const Matrix& rows) {
    ReduceRows(ReduceOp::kSum, of_channel, rows.Columns(0, shape.columns), spare);
    MeanOfColumns(result, of_channel, channels * shape.columns);
  };

  for (uint32_t group = 0; group < groups; ++group) {
    const Matrix x = AsFloats(src.Rows(group * channels, channels), work);
    average(mean, x);
    Apply(kSub, work, x, mean.AlongRows().DownColumns());
    Apply(kMul, spare, work, work);
    average(spread, spare);
    StoreStatistic(out_mean.Rows(group, 1), mean, spare);
    StoreStatistic(out_variance.Rows(group, 1), spread, spare);
    VarianceToRstd(spread, operands.epsilon);
    Apply(kMul, work, work, spread.AlongRows().DownColumns());
    const uint32_t first_channel = group % tiling.g * channels;
    ApplyRowWeights(work, gamma.Rows(first_channel, channels), beta.Rows(first_channel, channels), of_channel, spare);
    Convert(dst.Rows(group * channels, channels), work);
  }
}

}  // namespace belay::detail
