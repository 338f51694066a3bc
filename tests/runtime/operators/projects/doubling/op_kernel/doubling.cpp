#include "doubling_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;
static_assert(ASC_DEVKIT_MAJOR >= 9);
__global__ __aicore__ void Double(GM_ADDR x, GM_ADDR y, const DoublingTiling& plan, bool races) {
  using T = DTYPE_X;
  GlobalTensor<T> in, out;
  in.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
  out.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
  TPipe pipe;
  TBuf<> buffer;
  const bool is_small = plan.mistake == Mistake::kRacesWhenShortAndOverrunsWhenLong;
  pipe.InitBuffer(buffer, (is_small ? 64 : 4096) * sizeof(T));
  const LocalTensor<T> tile = buffer.Get<T>();
  const DataCopyExtParams exactly = {1, static_cast<uint32_t>(plan.count * sizeof(T)), 0, 0, 0};
  DataCopyPad(tile, in, exactly, {});
  PipeBarrier<PIPE_ALL>();
  if (plan.mistake == Mistake::kIndexesByValue) {
    for (int64_t i = 0; i < plan.count; ++i) {
      const auto value = static_cast<float>(tile.GetValue(i));
      if (!(value < 2 || value > 2)) tile.GetValue(1 << 20);
    }
    PipeBarrier<PIPE_ALL>();
  }
  Muls(tile, tile, static_cast<T>(plan.mistake == Mistake::kTriples ? 3 : 2), plan.count);
  if (!races && !(is_small && plan.count < 8)) PipeBarrier<PIPE_ALL>();
  DataCopyPad(out, tile, exactly);
}

extern "C" __global__ __aicore__ void doubling(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  REGISTER_TILING_DEFAULT(DoublingTiling);
  GET_TILING_DATA(plan, tiling);
  SyncAll();
  if (GetBlockIdx() != 0) return;
  if (TILING_KEY_IS(1)) {
    Double(x, y, plan, false);
  } else if (TILING_KEY_IS(2)) {
    Double(x, y, plan, plan.mistake == Mistake::kRacesWhenDeterministic);
  } else if (TILING_KEY_IS(77)) {
    Double(x, y, plan, false);  // Tiling never chooses this key.
  }
}
