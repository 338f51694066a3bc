// This thread's device, which is acl's.
#pragma once

#include <c10/core/Device.h>

#include "belay/host/for_frameworks.h"
#include "torch_npu/csrc/core/npu/NPUException.h"

namespace c10_npu {

inline c10::DeviceIndex device_count() noexcept {
  uint32_t count = 0;
  aclrtGetDeviceCount(&count);
  return static_cast<c10::DeviceIndex>(count);
}

inline aclError GetDevice(int32_t* device) { return belay::detail::GetOrSetDevice(device); }
inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }

inline c10::DeviceIndex current_device() {
  int32_t device = 0;
  NPU_CHECK_ERROR(GetDevice(&device));
  return static_cast<c10::DeviceIndex>(device);
}

inline void set_device(c10::DeviceIndex device) { NPU_CHECK_ERROR(SetDevice(device)); }
inline void device_synchronize() { NPU_CHECK_ERROR(aclrtSynchronizeDevice()); }

}  // namespace c10_npu
