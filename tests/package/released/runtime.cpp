// Frozen: a program written against Belay 0.1, built by the host's own compiler. Never edit it.
#include "acl/acl.h"

int main() {
  const int sent[] = {1, 2, 3, 4};
  int received[4] = {};
  void* memory = nullptr;
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  const bool failed = aclInit(nullptr) || aclrtSetDevice(0) || aclrtCreateStream(&stream) || aclrtCreateEvent(&event) ||
                      aclrtMalloc(&memory, sizeof(sent), ACL_MEM_MALLOC_HUGE_FIRST) ||
                      aclrtMemcpyAsync(memory, sizeof(sent), sent, sizeof(sent), ACL_MEMCPY_HOST_TO_DEVICE, stream) ||
                      aclrtMemset(memory, sizeof(sent), 0, sizeof(int)) || aclrtRecordEvent(event, stream) ||
                      aclrtSynchronizeEvent(event) ||
                      aclrtMemcpy(received, sizeof(received), memory, sizeof(sent), ACL_MEMCPY_DEVICE_TO_HOST) ||
                      aclrtFree(memory) || aclrtDestroyEvent(event) || aclrtDestroyStream(stream) ||
                      aclrtResetDevice(0) || aclFinalize();
  return failed || received[0] != 0 || received[3] != 4;
}
