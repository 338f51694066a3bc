#include "belay/adv_api/normalization/welford.h"

#include "adv_api/compose/scratch.h"
#include "belay/core/report.h"

namespace belay::detail {

using enum BinaryOp;

void Run(const WelfordUpdateCall& call) noexcept {
  const auto& [operands, x_tensor, para, copies_the_rest, reuses_source] = call;
  CheckRange("rnLength", para.rnLength, 1, 1);
  CheckRange("abComputeLength", para.abComputeLength, 1, para.abLength);
  const uint32_t columns = para.abComputeLength, stored = copies_the_rest ? para.abLength : columns;
  const Matrix x = RowOf("inputX", x_tensor, columns);
  const Matrix in_mean = RowOf("inputMean", operands.in_mean, stored),
               in_squares = RowOf("inputVariance", operands.in_variance, stored);
  const Matrix mean = RowOf("outputMean", operands.mean, stored),
               squares = RowOf("outputVariance", operands.variance, stored);
  UseScratchWithoutRegisters(operands.scratch, device_scratch::WelfordUpdate(columns, x.BytesOf(1), reuses_source),
                             {x, in_mean, in_squares, mean, squares});
  const WorkingSpace space(working_needs::kWelfordUpdate, PiecesOf(1, columns));
  space.ForEachTile(1, columns, [&](Tile& tile) {
    const Matrix before = tile.TakeTile(), after = tile.TakeTile();
    Apply(kSub, before, AsFloats(tile.Of(x), before), tile.Of(in_mean));
    Apply(ScalarOp::kMul, after, before, para.nRec);
    Apply(kAdd, tile.Of(mean), tile.Of(in_mean), after);
    Apply(kSub, after, AsFloats(tile.Of(x), after), tile.Of(mean));
    Apply(kMul, after, after, before);
    Apply(kAdd, tile.Of(squares), tile.Of(in_squares), after);
  });
  Copy(mean.Columns(columns, stored - columns), in_mean.Columns(columns, stored - columns));
  Copy(squares.Columns(columns, stored - columns), in_squares.Columns(columns, stored - columns));
}

void Run(const WelfordFinalizeCall& call) noexcept {
  const auto& [operands, counts_tensor, para, corrects] = call;
  const uint32_t columns = para.abLength;
  CheckRange("abLength", columns, 1, UINT32_MAX);
  const bool is_even = !counts_tensor.is_present && (para.tailCount == 0 || para.tailCountLength == 0);
  if (!is_even && !counts_tensor.is_present) {
    CheckRange("headCountLength + tailCountLength", uint64_t{para.headCountLength} + para.tailCountLength, columns,
               columns);
  }
  const Matrix means = RowOf("inputMean", operands.in_mean, columns),
               squares = RowOf("inputVariance", operands.in_variance, columns);
  const Matrix counts = counts_tensor.is_present ? RowOf("counts", counts_tensor, columns) : Matrix{};
  const Matrix out_mean = RowOf("outputMean", operands.mean, 1),
               out_variance = RowOf("outputVariance", operands.variance, 1);
  UseScratch(operands.scratch, device_scratch::WelfordFinalize(columns, ComputesInRegisters()),
             {means, squares, counts, out_mean, out_variance});
  WorkingSpace space(working_needs::kWelfordFinalize, PiecesOf(1, columns));
  const Matrix mean = space.TakeShared(1, kStatisticColumns), variance = space.TakeShared(1, kStatisticColumns);
  const Matrix partial = space.TakeShared(1, kStatisticColumns);

  const auto take_counts = [&](Tile& tile) {
    const Matrix result = tile.TakeTile();
    if (counts.rows != 0) return AsFloats(tile.Of(counts), result);
    Fill(result, Scalar::Of<float>(is_even ? para.rnLength : para.tailCount));
    if (!is_even && tile.first_column < para.headCountLength) {
      Fill(result.Columns(0, std::min(tile.columns, para.headCountLength - tile.first_column)),
           Scalar::Of<float>(para.headCount));
    }
    return result;
  };
  // total = factor * the sum of what `compute` puts in each tile.
  const auto sum_up = [&](const Matrix& total, float factor, auto compute) {
    Fill(total, {});
    space.ForEachTile(1, columns, [&](Tile& tile) {
      const Matrix terms = tile.TakeTile();
      compute(terms, tile);
      ReduceRows(ReduceOp::kSum, partial, terms, terms);
      Apply(kAdd, total, total, partial);
    });
    Apply(ScalarOp::kMul, total, total, factor);
  };

  sum_up(mean, is_even ? para.abRec : para.rRec, [&](const Matrix& terms, Tile& tile) {
    if (is_even) {
      Copy(terms, tile.Of(means));
    } else {
      Apply(kMul, terms, tile.Of(means), take_counts(tile));
    }
  });
  sum_up(variance, corrects ? para.rRecWithCorrection : para.rRec, [&](const Matrix& terms, Tile& tile) {
    Apply(kSub, terms, tile.Of(means), mean.AlongRows());
    Apply(kMul, terms, terms, terms);
    Apply(MultiplyAddOp::kScaleDst, terms, take_counts(tile), tile.Of(squares));
  });
  Copy(out_mean, mean);
  Copy(out_variance, variance);
}

}  // namespace belay::detail
