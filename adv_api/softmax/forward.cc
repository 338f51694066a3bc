#include <numbers>

#include "adv_api/softmax/rows.h"
#include "belay/core/report.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {
namespace {

using enum BinaryOp;

/// The caller's tensors, checked against the shape.
struct Operands {
  explicit Operands(const SoftmaxCall& call)
      : src("srcTensor", call.src, call.shape),
        dst("dstTensor", call.dst, call.shape),
        sum(StatisticOf("sumTensor", call.sum, call.shape)),
        max(StatisticOf("maxTensor", call.max, call.shape)) {
    RequireSameOrApart(dst.stored(), src.stored());
    if (!call.updates && call.kind != SoftmaxKind::kSimple) return;
    in_sum = StatisticOf("inSumTensor", call.in_sum, call.shape);
    in_max = StatisticOf("inMaxTensor", call.in_max, call.shape);
    exp_max = StatisticOf("expMaxTensor", call.exp_max, call.shape);
    max_of_src = StatisticOf("outReduceMax", call.max_of_src, call.shape);
  }

  void UseScratchOf(const SoftmaxCall& call, uint64_t row_bytes) const {
    UseScratchWithoutRegisters(call.scratch, ScratchOfPass({row_bytes}, call.shape),
                               {src.stored(), dst.stored(), sum, max, in_sum, in_max, exp_max, max_of_src});
  }

  SoftmaxRows src, dst;
  Matrix sum, max, in_sum{}, in_max{}, exp_max{}, max_of_src{};
};

/// The steps that the kinds share, on the rows of one pass.
struct Steps {
  Steps(const SoftmaxCall& call, const Operands& tensors, Pass& rows)
      : operands(tensors),
        pass(rows),
        columns(call.shape.info.oriSrcK),
        work(operands.dst.PlaceFor(pass)),
        accumulator(pass.TakeRows(working_needs::SoftmaxAccumulator(call.shape.info.srcK) / sizeof(float))),
        spare(Temporary(0)) {}

  /// A statistic that lies in the accumulator, and so lasts only until the next reduction.
  Matrix Temporary(uint32_t index) const {
    return accumulator.Reshaped(working_needs::kSoftmaxTemporaries * pass.rows, kStatisticColumns)
        .Rows(index * pass.rows, pass.rows);
  }

  Matrix Load(const Matrix& statistic, const Matrix& tensor) const {
    LoadStatistic(statistic, pass.Of(tensor), spare);
    return statistic;
  }

  void Store(const Matrix& tensor, const Matrix& statistic) const {
    if (tensor.rows != 0) StoreStatistic(pass.Of(tensor), statistic, spare);
  }

  void Reduce(ReduceOp op, const Matrix& statistic, const Matrix& rows) const {
    ReduceRows(op, statistic, rows.Columns(0, columns), accumulator);
  }

  /// work = exp(x - shift)
  void Exponentiate(const Matrix& x, const Matrix& shift) const {
    Apply({.shift = shift, .exponentiates = true}, work, x);
  }

  /// Turns the maximum of the earlier pieces into the factor that moves their sums to the new maximum.
  void TurnIntoFactor(const Matrix& earlier_max, const Matrix& max) const {
    Apply(kSub, earlier_max, earlier_max, max);
    Apply(UnaryOp::kExp, earlier_max, earlier_max);
  }

  /// Adds the earlier pieces to `sum`, and returns their share of it.
  Matrix AddEarlierSum(const Matrix& sum, const Matrix& factor) const {
    const Matrix share = Load(Temporary(2), operands.in_sum);
    Apply(kMul, share, share, factor);
    Apply(kAdd, sum, sum, share);
    return share;
  }

  const Operands& operands;
  Pass& pass;
  const uint32_t columns;
  const Matrix work, accumulator, spare;
};

/// Exponentiates a piece that follows others, and stores the new maximum. `statistic` is left holding the new sum.
void ContinueFlash(const SoftmaxCall& call, const Steps& steps, const Matrix& x, const Matrix& statistic) {
  const Operands& operands = steps.operands;
  steps.Reduce(ReduceOp::kMax, statistic, x);
  const Matrix factor = steps.Load(steps.pass.TakeStatistic(), operands.in_max);
  steps.Store(operands.max_of_src, statistic);
  Apply(kMax, statistic, statistic, factor);
  steps.Exponentiate(x, statistic);
  steps.TurnIntoFactor(factor, statistic);
  steps.Store(operands.max, statistic);

  steps.Reduce(ReduceOp::kSum, statistic, steps.work);
  const Matrix share = steps.AddEarlierSum(statistic, factor);
  if (call.kind == SoftmaxKind::kFlash) Apply(kDiv, factor, share, statistic);
  steps.Store(operands.exp_max, factor);
}

void SoftmaxOfPass(const SoftmaxCall& call, const Steps& steps) {
  const auto& [operands, pass, columns, work, accumulator, spare] = steps;
  const Matrix x = operands.src.Load(pass, work);
  // This is first the maximum and then the sum.
  const Matrix statistic = pass.TakeStatistic();
  if (call.kind == SoftmaxKind::kSimple) {
    steps.Exponentiate(x, steps.Load(statistic, operands.in_max));
    steps.Load(statistic, operands.in_sum);
  } else if (!call.updates) {
    steps.Reduce(ReduceOp::kMax, statistic, x);
    steps.Exponentiate(x, statistic);
    steps.Store(operands.max, statistic);
    steps.Reduce(ReduceOp::kSum, statistic, work);
  } else {
    ContinueFlash(call, steps, x, statistic);
  }
  if (call.kind != SoftmaxKind::kFlashV2) Apply({.scale = statistic, .divides = true}, work, work);
  if (call.kind == SoftmaxKind::kLog) {
    Apply(UnaryOp::kLn, work, work);
    Apply(ScalarOp::kMul, work, work, std::numbers::log10e_v<float>);
  }
  steps.Store(operands.sum, statistic);
  operands.dst.Store(pass, work);
}

/// What the vendor's library takes for one row, with float statistics.
uint64_t DeviceScratchOf(const SoftmaxCall& call) {
  const uint32_t columns = call.shape.info.srcK;
  // SimpleSoftMax works on floats in place, and only widens halves.
  if (call.kind == SoftmaxKind::kSimple) return call.src.type == DataType::kFloat ? 0 : row_scratch::Floats(columns);
  if (call.kind == SoftmaxKind::kFlashV2)
    return device_scratch::FlashV2Row(columns, BitsOf(call.src.type) / 8, sizeof(float));
  return call.updates ? device_scratch::FlashUpdateRow(columns, sizeof(float))
                      : device_scratch::SoftmaxRow(columns, sizeof(float));
}

constexpr uint32_t kRepeatLanes = kRepeatBytes / sizeof(float);
constexpr uint32_t kSplits = kStatisticColumns;
constexpr uint32_t kHeadColumns = kSplits * kRepeatLanes;

/// Stores the sum of each block of `repeats` adjoining repeats.
void SumBlocks(const Matrix& dst, const Matrix& src, uint32_t repeats) {
  Issue(VectorReduce{ReduceOp::kSum,
                     ReduceScope::kBlock,
                     DataType::kFloat,
                     dst.at,
                     1,
                     {src.at},
                     Lanes::Masked(~LaneMask{0}, repeats, kRepeatLanes),
                     &CurrentCore().vector.results,
                     false});
  Finish();
}

/// Leaves the mean of each row in `row_mean`, and moves each eighth of the row by its distance from that mean.
void RecentreSplits(const Steps& steps, const Matrix& row_mean, const Matrix& split_means, float gain) {
  const Matrix &x = steps.work, &partial = steps.accumulator;
  // As documented, only the first 512 columns are summed by eighths. The rest are dealt out a block at a time.
  for (uint32_t row = 0; row < x.rows; ++row) SumBlocks(partial.Rows(row, 1), x.Rows(row, 1), kSplits);
  for (uint32_t first = kHeadColumns; first < x.columns; first += kRepeatLanes)
    Apply(kAdd, partial, x.Columns(first, kRepeatLanes), partial);
  SumBlocks(split_means, partial, x.rows);

  const uint32_t width = x.columns / kSplits;
  Apply(ScalarOp::kMul, split_means, split_means, 1.0F / width);
  ReduceRows(ReduceOp::kSum, row_mean, split_means, {});
  Apply(ScalarOp::kMul, row_mean, row_mean, 1.0F / kSplits);
  Apply(kSub, split_means, row_mean, split_means);
  Apply(ScalarOp::kMul, split_means, split_means, gain);
  for (uint32_t split = 0; split < kSplits; ++split) {
    const Matrix piece = x.Columns(split * width, width);
    Spread(steps.spare, split_means.Columns(split, 1));
    Apply(kSub, piece, piece, steps.spare.AlongRows());
  }
}

void FlashV3OfPass(const SoftmaxFlashV3Call& call, const Steps& steps, const Matrix& out_mean, const Matrix& in_mean) {
  const auto& [operands, pass, columns, work, accumulator, spare] = steps;
  const float gain = call.alpha / (1 - call.alpha);
  const Matrix max = pass.TakeStatistic(), sum = pass.TakeStatistic(), row_mean = pass.TakeStatistic();
  const auto store_results = [&](const Matrix& mean) {
    steps.Store(out_mean, mean);
    steps.Store(steps.operands.max, max);
    steps.Store(steps.operands.sum, sum);
    steps.operands.dst.Store(steps.pass, steps.work);
  };
  operands.src.Load(pass, work);
  RecentreSplits(steps, row_mean, sum, gain);
  steps.Reduce(ReduceOp::kMax, max, work);
  if (!call.common.updates) {
    steps.Exponentiate(work, max);
    steps.Reduce(ReduceOp::kSum, sum, work);
    return store_results(row_mean);
  }

  const Matrix earlier_mean = steps.Load(pass.TakeStatistic(), in_mean);
  const Matrix factor = steps.Load(pass.TakeStatistic(), operands.in_max), mean = pass.TakeStatistic();
  Apply(ScalarOp::kMul, mean, earlier_mean, static_cast<float>(call.loop_count - 1));
  Apply(kAdd, mean, mean, row_mean);
  Apply(ScalarOp::kMul, mean, mean, 1.0F / call.loop_count);
  // Each maximum moves into the frame of the new mean. `own_mean` is left holding that shift.
  const auto shift = [&](const Matrix& maximum, const Matrix& own_mean) {
    Apply(kSub, own_mean, own_mean, mean);
    Apply(ScalarOp::kMul, own_mean, own_mean, gain);
    Apply(kAdd, maximum, maximum, own_mean);
  };
  shift(max, row_mean);
  shift(factor, earlier_mean);
  Apply(kMax, max, max, factor);
  Apply(kSub, row_mean, max, row_mean);
  steps.Exponentiate(work, row_mean);
  steps.Reduce(ReduceOp::kSum, sum, work);
  steps.TurnIntoFactor(factor, max);
  steps.AddEarlierSum(sum, factor);
  steps.Store(operands.exp_max, factor);
  store_results(mean);
}

}  // namespace

void Run(const SoftmaxCall& call) noexcept {
  const Operands operands(call);
  const AscendC::SoftMaxShapeInfo& info = call.shape.info;
  operands.UseScratchOf(call, DeviceScratchOf(call));
  if (ComputesInRegisters() && IsAmong(call.kind, SoftmaxKind::kPlain, SoftmaxKind::kLog))
    WarnOfSmallScratch(call.scratch, device_scratch::SoftmaxInRegisters(info.srcM, info.srcK, sizeof(float)));
  WorkingSpace(working_needs::Softmax(info.srcK, operands.dst.needs_staging(), call.updates), info.oriSrcM,
               call.shape.tiled_rows)
      .ForEachPass([&](Pass& pass) { SoftmaxOfPass(call, Steps(call, operands, pass)); });
}

void Run(const SoftmaxFlashV3Call& call) noexcept {
  const SoftmaxShape& shape = call.common.shape;
  if (shape.info.srcK < kHeadColumns || shape.info.srcK % kRepeatLanes != 0 || shape.info.oriSrcK != shape.info.srcK) {
    Fail(FindingKind::kBadParameter, "srcK is %u and oriSrcK is %u; both must be the same multiple of %u, at least %u",
         shape.info.srcK, shape.info.oriSrcK, kRepeatLanes, kHeadColumns);
  }
  CheckRange("splitMeanCnt", call.splits, kSplits, kSplits);
  if (call.common.updates) CheckRange("loopCnt", call.loop_count, 1, UINT32_MAX);
  const Operands operands(call.common);
  const Matrix mean = StatisticOf("meanTensor", call.mean, shape);
  const Matrix in_mean = StatisticOf("inMeanTensor", call.common.updates ? call.in_mean : AnyTensor(), shape);
  operands.UseScratchOf(call.common, device_scratch::FlashV3Row(shape.info.srcK, sizeof(float)));
  WorkingSpace(working_needs::SoftmaxFlashV3(shape.info.srcK), shape.info.oriSrcM, shape.tiled_rows)
      .ForEachPass([&](Pass& pass) { FlashV3OfPass(call, Steps(call.common, operands, pass), mean, in_mean); });
}

bool Run(const AdjustSoftmaxCall& call) noexcept {
  const SoftmaxRows result("softMaxRes", call.result, call.shape);
  const Matrix max = StatisticOf("maxTensor", call.max, call.shape);
  bool found = false;
  WaitForVectorPipe();
  for (uint32_t row = 0; row < max.rows; ++row) {
    if (ReadScalar(max, row, 0).bits != call.from) continue;
    result.FillRow(row, call.to);
    found = true;
  }
  return found;
}

}  // namespace belay::detail
