#include "kernel_operator.h"

using namespace AscendC;

using complex64 = uint64_t;  // The name is free on dav-2201.

static_assert(sizeof(DTYPE_BIAS) == 4 && FORMAT_X == FORMAT_ND && ORIG_DTYPE_Y == ORIG_DTYPE_X);

/// Key 11 has a fault: it rounds its store up to whole repeats.
template <typename T, int kRounding>
__aicore__ void Sum(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  GET_TILING_DATA_MEMBER(SumListTiling, sizes, sizes, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(SumListTiling, in_place, tiling);
  COPY_TILING_WITH_ARRAY(float, 3, in_place->weights, weights);
  const auto load = [&](const LocalTensor<T>& to, GM_ADDR from) __aicore__ {
    GlobalTensor<T> source;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(from));
    DataCopyPad(to, source, {1, static_cast<uint32_t>(plan.sizes.length * sizeof(T)), 0, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
  };
  const auto store = [&](GM_ADDR to, const LocalTensor<T>& from, int64_t count) __aicore__ {
    GlobalTensor<T> destination;
    destination.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(to));
    DataCopyPad(destination, from, {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
  };
  const LocalTensor<T> sum(TPosition::VECCALC, 0, 1024), term(TPosition::VECCALC, 4096, 1024);
  Duplicate(sum, T(0), 1024);
  PipeBarrier<PIPE_ALL>();
  if (bias != nullptr) load(sum, bias);
  ListTensorDesc list(x);
  for (int i = 0; i < sizes.tensors; ++i) {
    load(term, list.GetDataPtr<uint8_t>(i));
    Axpy(sum, term, T((*weights)[i]), sizes.length);
    PipeBarrier<PIPE_ALL>();
  }
  // The result passes through the last bytes of the workspace.
  store(workspace, sum, 1024);
  load(term, GetUserWorkspace(workspace));
  store(y, term, (sizes.length + kRounding - 1) / kRounding * kRounding);
}

// With no ASCENDC_TPL_ARGS_DECL, this is not the entry.
template <int kMode>
__global__ __aicore__ void sum_list(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {}

extern "C" __global__ __aicore__ void sum_list(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  KERNEL_TASK_TYPE(10, KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(11, KERNEL_TYPE_AIV_ONLY);
  if (TILING_KEY_IS(10)) {
    Sum<DTYPE_X, 1>(x, bias, y, workspace, tiling);
  } else if (TILING_KEY_IS(11)) {
    Sum<DTYPE_X, 256>(x, bias, y, workspace, tiling);
  } else if (TILING_KEY_IS(20)) {
    Sum<complex64, 1>(x, bias, y, workspace, tiling);  // This would not compile.
  }
}

// Some projects keep a launcher beside the kernel.
void Launch(void* stream, GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  sum_list<<<1, nullptr, stream>>>(x, nullptr, y, workspace, tiling);
}
