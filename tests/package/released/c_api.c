// Frozen: a program written against Belay 0.1. Never edit it.
#include "acl/acl.h"
#include "c_api/asc_simd.h"

__global__ __vector__ void square(__gm__ float* data) {
  __ubuf__ float tile[8];
  asc_init();
  asc_copy_gm2ub_sync(tile, data, sizeof(tile));
  asc_mul(tile, tile, tile, 8);
  asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
  asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
  asc_copy_ub2gm(data, tile, sizeof(tile));
}

int main(void) {
  float* data = NULL;
  aclrtMallocHost((void**)&data, 8 * sizeof(float));
  for (int i = 0; i < 8; ++i) data[i] = (float)i;
  square<<<1>>>(data);
  return aclrtSynchronizeDevice() != ACL_SUCCESS || data[7] != 49;
}
