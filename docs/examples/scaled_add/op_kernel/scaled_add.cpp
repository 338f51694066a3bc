// z = x + scale * y
#include "kernel_operator.h"
#include "scaled_add_tiling.h"

using namespace AscendC;

template <uint32_t kBuffers>
__global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ScaledAddTiling);
  GET_TILING_DATA(plan, tiling);
  using T = DTYPE_X;

  GlobalTensor<T> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), plan.total);
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), plan.total);
  z_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z), plan.total);

  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> results;
  pipe.InitBuffer(inputs, kBuffers, 2 * plan.tile * sizeof(T));
  pipe.InitBuffer(results, kBuffers, plan.tile * sizeof(T));

  const uint64_t first = GetBlockIdx() * plan.per_core;
  const uint64_t end = Std::min(first + plan.per_core, plan.total);
  for (uint64_t at = first; at < end; at += plan.tile) {
    const auto count = static_cast<uint32_t>(Std::min(end - at, uint64_t{plan.tile}));
    const DataCopyExtParams exactly = {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};

    LocalTensor<T> in = inputs.AllocTensor<T>();
    DataCopyPad(in, x_gm[at], exactly, {});
    DataCopyPad(in[plan.tile], y_gm[at], exactly, {});
    inputs.EnQue(in);

    in = inputs.DeQue<T>();
    LocalTensor<T> out = results.AllocTensor<T>();
    Muls(out, in[plan.tile], static_cast<T>(plan.scale), count);
    Add(out, out, in, count);
    results.EnQue(out);
    inputs.FreeTensor(in);

    out = results.DeQue<T>();
    DataCopyPad(z_gm[at], out, exactly);
    results.FreeTensor(out);
  }
}
