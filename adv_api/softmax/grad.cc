#include "adv_api/softmax/rows.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

void Run(const SoftmaxGradCall& call) noexcept {
  const AscendC::SoftMaxShapeInfo& info = call.shape.info;
  const SoftmaxRows src("srcTensor", call.src, call.shape), grad("gradTensor", call.grad, call.shape);
  const SoftmaxRows dst = call.stops_at_sum ? src : SoftmaxRows("dstTensor", call.dst, call.shape);
  const Matrix sums = StatisticOf("dstTensor", call.stops_at_sum ? call.dst : AnyTensor(), call.shape);
  const RowScratch row = {device_scratch::SoftmaxGradRow(info.srcK, BitsOf(call.src.type) / 8, call.stops_at_sum)};
  UseScratchWithoutRegisters(call.scratch, ScratchOfPass(row, call.shape),
                             {src.stored(), grad.stored(), dst.stored(), sums});
  const WorkingSpace space(working_needs::SoftmaxGrad(info.srcK, src.needs_staging()), info.oriSrcM,
                           call.shape.tiled_rows);
  space.ForEachPass([&](Pass& pass) {
    const Matrix y = src.Load(pass, src.PlaceFor(pass)), dy = grad.Load(pass, grad.PlaceFor(pass));
    const Matrix work = pass.TakeRows(info.srcK), sum = pass.TakeStatistic();
    Apply(BinaryOp::kMul, work, dy, y);
    ReduceRows(ReduceOp::kSum, sum, work.Columns(0, info.oriSrcK), work);
    if (call.stops_at_sum) return StoreStatistic(pass.Of(sums), sum, work);
    const Matrix dx = dst.needs_staging() ? work : pass.Of(dst.stored());
    Apply(BinaryOp::kSub, work, dy, sum.AlongRows());
    Apply(BinaryOp::kMul, dx, work, y);
    dst.Store(pass, dx);
  });
}

}  // namespace belay::detail
