#include "belay/basic_api/sync/cross_core.h"

namespace belay::detail {

void SyncAllCores(bool of_one_kind) noexcept {
  using namespace AscendC;
  PipeBarrier<PIPE_ALL>();
  if (of_one_kind) {
    CrossCoreSetFlag<0, PIPE_MTE3>(SYNC_AIV_ONLY_ALL);
    CrossCoreWaitFlag(SYNC_AIV_ONLY_ALL);
  } else if (CurrentCore().place.kind == CoreKind::kVector) {
    CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIV_FLAG);
    CrossCoreWaitFlag(SYNC_AIC_AIV_FLAG);
  } else {
    // Each cube core gathers its vector cores, meets the other cube cores, and lets its own go.
    CrossCoreWaitFlag(SYNC_AIV_FLAG);
    CrossCoreSetFlag<0, PIPE_FIX>(SYNC_AIC_FLAG);
    CrossCoreWaitFlag(SYNC_AIC_FLAG);
    CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIC_AIV_FLAG);
  }
}

}  // namespace belay::detail
