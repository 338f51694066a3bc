// What the shorter examples need on the host.
#pragma once

#include <vector>

#include "acl/acl.h"

template <typename T>
T* ToDevice(const std::vector<T>& values) {
  void* copy = nullptr;
  aclrtMalloc(&copy, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(copy, values.size() * sizeof(T), values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
  return static_cast<T*>(copy);
}

/// Waits for the kernels first. Gives zeros if one of them has failed.
template <typename T>
std::vector<T> ToHost(const T* memory, size_t count) {
  std::vector<T> values(count);
  if (aclrtSynchronizeDevice() == ACL_SUCCESS)
    aclrtMemcpy(values.data(), count * sizeof(T), memory, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
  return values;
}
