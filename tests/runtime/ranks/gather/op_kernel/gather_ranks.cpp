#include "gather_ranks_tiling.h"
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void gather_ranks(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(GatherRanksTiling);
  GET_TILING_DATA_WITH_STRUCT(GatherRanksTiling, data, tiling);
  Hccl<> hccl;
  hccl.InitV2(GetHcclContext<0>(), &data);
  hccl.SetCcTilingV2(offsetof(GatherRanksTiling, collective));
  hccl.Wait(hccl.AllGather<true>(x, y, data.count, HCCL_DATA_TYPE_INT32, 0));
  hccl.Finalize();
}
