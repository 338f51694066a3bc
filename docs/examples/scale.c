// A kernel in C11, written with the C API: y = 3x on four vector cores, a tile at a time.
#include <stdio.h>

#include "acl/acl.h"
#include "c_api/asc_simd.h"

enum { kBlocks = 4, kTile = 1024, kCount = kBlocks * 8 * kTile };

__global__ __vector__ void scale(__gm__ float* y, __gm__ const float* x, float factor) {
  __ubuf__ float tile[kTile];
  asc_init();
  for (int64_t at = asc_get_block_idx() * kTile; at < kCount; at += asc_get_block_num() * kTile) {
    // Nothing orders calls of the C API but the kernel itself: here an event for each hand-over of the tile.
    asc_copy_gm2ub(tile, x + at, sizeof(tile));
    asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);
    asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);
    asc_mul_scalar(tile, tile, factor, kTile);
    asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm(y + at, tile, sizeof(tile));
    asc_sync_notify(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    asc_sync_wait(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
  }
}

int main(void) {
  static float values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = (float)i;

  void* x = NULL;
  void* y = NULL;
  aclInit(NULL);
  aclrtSetDevice(0);
  aclrtMalloc(&x, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
  scale<<<kBlocks>>>(y, x, 3);
  const aclError status = aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof(values), y, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(x);
  aclrtFree(y);
  aclFinalize();

  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != 3.0F * (float)i;
  printf("%d of %d values are right\n", kCount - wrong, kCount);
  return status == ACL_SUCCESS && wrong == 0 ? 0 : 1;
}
