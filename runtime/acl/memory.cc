#include <cstring>
#include <utility>

#include "acl/acl.h"
#include "runtime/machine/device.h"

using belay::detail::Device;

static thread_local std::string recent_error;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  if (devPtr == nullptr || size == 0) return ACL_ERROR_INVALID_PARAM;
  const auto* allocation = Device::Acquire()->Allocate(size, false);
  if (allocation == nullptr) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  *devPtr = allocation->start;
  return ACL_SUCCESS;
}

aclError aclrtFree(void* devPtr) {
  const Device::Lock device = Device::Acquire();
  const auto* allocation = device->memory().Near(devPtr);
  if (allocation == nullptr || allocation->start != devPtr) return ACL_ERROR_INVALID_PARAM;
  device->Free(*allocation);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind /*kind*/) {
  if (count > destMax) return ACL_ERROR_INVALID_PARAM;
  std::memmove(dst, src, count);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  const Device::Lock device = Device::Acquire();
  auto* found = device->FindStream(stream);
  if (found == nullptr) return ACL_ERROR_INVALID_PARAM;
  const auto error = std::exchange(found->error, std::nullopt);
  if (!error) return ACL_SUCCESS;
  recent_error = error->text;
  return ACL_ERROR_RT_AICORE_EXCEPTION;
}

const char* aclGetRecentErrMsg() { return recent_error.c_str(); }
