#include "adv_api/normalization/steps.h"

namespace belay::detail {

using enum BinaryOp;

// With n the normalised input and g = dy * gamma, the documented formula comes to
//   dx = rstd * (g - mean(g) - (n - mean(n)) * mean(g * n)),
// where mean(n) is 0 only as far as the given mean is exact.
void Run(const LayerNormGradCall& call) noexcept {
  const NormShape& shape = call.shape;
  const Matrix x = RowsOf("inputX", call.x, shape), dy = RowsOf("inputDy", call.dy, shape);
  const Matrix dx = RowsOf("outputPdX", call.dx, shape), normalized = RowsOf("resForGamma", call.normalized, shape);
  const Matrix mean = ColumnOf("inputMean", call.mean, shape.rows),
               variance = ColumnOf("inputVariance", call.variance, shape.rows);
  const Matrix gamma = RowOf("inputGamma", call.gamma, shape.pitch);
  UseScratch(
      call.scratch,
      device_scratch::LayerNormGrad(shape.rows, shape.pitch, x.BytesOf(1), call.reuses_source, ComputesInRegisters()),
      {x, dy, dx, normalized, mean, variance, gamma});
  const WorkingSpace space(working_needs::LayerNormGrad(shape.pitch), shape.rows, shape.tiled_rows);

  space.ForEachPass([&](Pass& pass) {
    const Matrix n = pass.TakeRows(shape.pitch), g = pass.TakeRows(shape.pitch), spare = pass.TakeRows(shape.pitch);
    const Matrix rstd = pass.TakeStatistic(), centre = pass.TakeStatistic(), slope = pass.TakeStatistic();
    LoadStatistic(rstd, pass.Of(variance), spare);
    VarianceToRstd(rstd, call.epsilon);
    LoadStatistic(centre, pass.Of(mean), spare);
    Apply(kSub, n, AsFloats(pass.Of(x), n), centre.AlongRows());
    Apply(kMul, n, n, rstd.AlongRows());
    Apply(kMul, g, AsFloats(pass.Of(dy), g), AsFloats(gamma, spare.Rows(0, 1)).DownColumns());
    Convert(pass.Of(normalized), n);

    Apply(kMul, spare, g, n);
    MeanOfRows(slope, spare, shape.columns, spare);
    for (const Matrix& rows : {n, g}) {
      MeanOfRows(centre, rows, shape.columns, spare);
      Apply(kSub, rows, rows, centre.AlongRows());
    }
    Apply(kMul, n, n, slope.AlongRows());
    Apply(kSub, g, g, n);
    Apply(kMul, g, g, rstd.AlongRows());
    Convert(pass.Of(dx), g);
  });
}

void Run(const LayerNormGradBetaCall& call) noexcept {
  const NormShape& shape = call.shape;
  const Matrix dy = RowsOf("inputDy", call.dy, shape), normalized = RowsOf("resForGamma", call.normalized, shape);
  const Matrix dgamma = RowOf("outputPdGamma", call.dgamma, shape.pitch),
               dbeta = RowOf("outputPdBeta", call.dbeta, shape.pitch);
  const bool stages = dy.type != DataType::kFloat;
  UseScratchWithoutRegisters(call.scratch,
                             ScratchRange::OfRows(device_scratch::LayerNormGradBeta(shape.pitch, dy.BytesOf(1)),
                                                  std::min(shape.tiled_rows, shape.rows)),
                             {dy, normalized, dgamma, dbeta});
  WorkingSpace space(working_needs::LayerNormGradBeta(shape.pitch, stages), shape.rows, shape.tiled_rows);
  const Matrix gamma_sum = stages ? space.TakeShared(1, shape.pitch) : dgamma;
  const Matrix beta_sum = stages ? space.TakeShared(1, shape.pitch) : dbeta;
  Fill(gamma_sum, {});
  Fill(beta_sum, {});
  space.ForEachPass([&](Pass& pass) {
    const Matrix gradient = AsFloats(pass.Of(dy), PlaceFor(pass.Of(dy), pass)), product = pass.TakeRows(shape.pitch);
    Apply(kMul, product, gradient, AsFloats(pass.Of(normalized), product));
    AccumulateColumns(kAdd, gamma_sum, product);
    AccumulateColumns(kAdd, beta_sum, gradient);
  });
  Convert(dgamma, gamma_sum);
  Convert(dbeta, beta_sum);
}

}  // namespace belay::detail
