#include "adv_api/normalization/steps.h"
#include "belay/core/report.h"

namespace belay::detail {
namespace {

using enum BinaryOp;

/// gamma or beta, with its padding if it has that. It has no rows if the tensor is absent.
Matrix WeightsOf(const char* name, const AnyTensor& tensor, const NormShape& shape) {
  return tensor.is_present ? RowOf(name, tensor, tensor.size >= shape.pitch ? shape.pitch : shape.columns) : Matrix{};
}

/// A reduction needs only a repeat for each row, and packed rows are one run of memory for the checker to follow.
Matrix AccumulatorIn(const Matrix& spare) {
  return spare.Reshaped(spare.rows, std::min(spare.columns, LanesPerRepeat(BitsOf(spare.type))));
}

void ApplyWeights(BinaryOp op, const Matrix& rows, const Matrix& weights, const Matrix& spare) {
  if (weights.rows == 0) return;
  const Matrix covered = rows.Columns(0, weights.columns);
  Apply(op, covered, covered, AsFloats(weights, spare.Reshaped(1, weights.columns)).DownColumns());
}

/// A library that computes in registers reads only the shape.
bool FollowsPasses() { return RunsHere(Unit::kVector) && !CurrentCore().chip().has_vector_registers; }

void RemarkOnCover(const NormShape& shape, uint64_t covered) {
  const uint64_t elements = uint64_t{shape.rows} * shape.pitch;
  if (covered == elements) return;
  Remark(Severity::kError, FindingKind::kBadParameter,
         "the passes of the tiling cover %lu elements, and its shape has %lu; take it whole from its host function",
         covered, elements);
}

}  // namespace

void RemarkOnPasses(const LayerNormTiling& tiling, const AnyTensor& scratch) noexcept {
  if (!FollowsPasses()) return;
  RemarkOnCover(ShapeOfNorm(tiling, 0), uint64_t{tiling.loopRound} * tiling.inputRoundSize + tiling.inputTailSize);
  UseScratch(scratch, {sizeof(float) * (tiling.firstTmpStartPos + uint64_t{tiling.numberOfTmpBuf} * tiling.oneTmpSize)},
             {});
}

void RemarkOnPasses(const RmsNormTiling& tiling) noexcept {
  if (!FollowsPasses()) return;
  RemarkOnCover(ShapeOfNorm(tiling, 0), uint64_t{tiling.loopRound} * tiling.mainBshLength + tiling.tailBshLength);
}

void Run(const LayerNormCall& call) noexcept {
  const NormShape& shape = call.shape;
  const NormOperands& operands = call.operands;
  const Matrix src = RowsOf("inputX", operands.src, shape), dst = RowsOf("output", operands.dst, shape);
  const Matrix residual = call.residual.is_present ? RowsOf("gxLocal", call.residual, shape) : Matrix{};
  const Matrix gamma = WeightsOf("gamma", operands.gamma, shape), beta = WeightsOf("beta", operands.beta, shape);
  const Matrix out_mean = OptionalColumnOf("outputMean", call.mean, shape.rows);
  const Matrix out_variance = OptionalColumnOf("outputVariance", call.variance, shape.rows);
  const Matrix out_rstd = OptionalColumnOf("outputRstd", call.rstd, shape.rows);
  const Matrix in_mean = OptionalColumnOf("inputMean", call.in_mean, shape.rows);
  const Matrix in_variance = OptionalColumnOf("inputVariance", call.in_variance, shape.rows);
  RequireSameOrApart(dst, src);
  // Every form keeps at least two copies of the rows of a pass.
  UseScratchWithoutRegisters(
      operands.scratch,
      ScratchRange::OfRows({2 * row_scratch::Floats(shape.pitch)}, std::min(shape.tiled_rows, shape.rows)),
      {src, dst, residual, gamma, beta, out_mean, out_variance, out_rstd, in_mean, in_variance});
  const WorkingSpace space(working_needs::LayerNorm(shape.pitch, dst.type != DataType::kFloat), shape.rows,
                           shape.tiled_rows);

  space.ForEachPass([&](Pass& pass) {
    const Matrix work = PlaceFor(pass.Of(dst), pass), spare = pass.TakeRows(shape.pitch);
    const Matrix mean = pass.TakeStatistic(), spread = pass.TakeStatistic();
    const auto store = [&](const Matrix& tensor, const Matrix& statistic) {
      if (tensor.rows != 0) StoreStatistic(pass.Of(tensor), statistic, spare);
    };

    Matrix x = AsFloats(pass.Of(src), work);
    if (residual.rows != 0) {
      Apply(ScalarOp::kMul, spare, x, call.alpha);
      Apply(kAdd, work, spare, AsFloats(pass.Of(residual), work));
      x = work;
    }
    if (in_mean.rows != 0) {
      LoadStatistic(mean, pass.Of(in_mean), spare);
      LoadStatistic(spread, pass.Of(in_variance), spare);
    } else {
      MeanOfRows(mean, x, shape.columns, AccumulatorIn(spare));
      MeanSquareOfRows(spread, x, shape.columns, mean, AccumulatorIn(spare));
    }
    store(out_mean, mean);
    store(out_variance, spread);
    VarianceToRstd(spread, operands.epsilon);
    store(out_rstd, spread);

    const auto suits = [&](const Matrix& weights) {
      return weights.rows != 0 && weights.type == DataType::kFloat && weights.columns == work.columns;
    };
    if (suits(gamma) && suits(beta)) {
      Apply({.shift = mean, .scale = spread, .gamma = gamma, .beta = beta}, work, x);
    } else {
      Apply({.shift = mean, .scale = spread}, work, x);
      ApplyWeights(kMul, work, gamma, spare);
      ApplyWeights(kAdd, work, beta, spare);
    }
    Convert(pass.Of(dst), work);
  });
}

void Run(const RmsNormCall& call) noexcept {
  const auto& [shape, operands] = call;
  const Matrix src = RowsOf("srcLocal", operands.src, shape), dst = RowsOf("dstLocal", operands.dst, shape);
  const Matrix gamma = WeightsOf("gammaLocal", operands.gamma, shape);
  RequireSameOrApart(dst, src);
  UseScratchWithoutRegisters(
      operands.scratch,
      ScratchRange::OfRows({device_scratch::RmsNormRow(shape.pitch, src.BytesOf(1)), kBlockBytes},
                           std::min(shape.tiled_rows, shape.rows)),
      {src, dst, gamma});
  const WorkingSpace space(working_needs::RmsNorm(shape.pitch, dst.type != DataType::kFloat), shape.rows,
                           shape.tiled_rows);
  space.ForEachPass([&](Pass& pass) {
    const Matrix work = PlaceFor(pass.Of(dst), pass), spare = pass.TakeRows(shape.pitch), scale = pass.TakeStatistic();
    const Matrix x = AsFloats(pass.Of(src), work);
    MeanSquareOfRows(scale, x, shape.columns, {}, AccumulatorIn(spare));
    VarianceToRstd(scale, operands.epsilon);
    Apply({.scale = scale}, work, x);
    ApplyWeights(kMul, work, gamma, spare);
    Convert(pass.Of(dst), work);
  });
}

}  // namespace belay::detail
