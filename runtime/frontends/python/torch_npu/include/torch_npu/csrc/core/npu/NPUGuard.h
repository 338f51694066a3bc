// Each of these makes a device or a stream the current one for as long as it lives.
#pragma once

#include <c10/core/StreamGuard.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

struct NPUGuard : c10::DeviceGuard {
  explicit NPUGuard(c10::Device device) : DeviceGuard(device) {}
  explicit NPUGuard(c10::DeviceIndex index) : DeviceGuard({c10::DeviceType::PrivateUse1, index}) {}

  void set_device(c10::Device device) { reset_device(device); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
  OptionalNPUGuard() = default;
  explicit OptionalNPUGuard(std::optional<c10::Device> device) : OptionalDeviceGuard(device) {}
  explicit OptionalNPUGuard(std::optional<c10::DeviceIndex> index) {
    if (index) set_index(*index);
  }

  void set_device(c10::Device device) { reset_device(device); }
  void set_index(c10::DeviceIndex index) { reset_device({c10::DeviceType::PrivateUse1, index}); }
};

using NPUStreamGuard = c10::StreamGuard;

}  // namespace c10_npu
