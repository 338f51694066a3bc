#include "kernel_operator.h"
#include "partial_copy_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void partial_copy(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(PartialCopyTiling);
  GET_TILING_DATA(plan, tiling);
  if (plan.count == 0) return;
  GlobalTensor<half> in, out;
  in.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x));
  out.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(y));
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 256);
  const LocalTensor<half> tile = buffer.Get<half>();
  DataCopy(tile, in, plan.count);
  PipeBarrier<PIPE_ALL>();
  // Only the compiler's automatic synchronisation orders these two.
  Adds(tile[64], tile, half(0), plan.count);
  Adds(tile, tile[64], half(0), plan.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, tile, plan.count);
}
