#pragma once

#include <ATen/core/TensorBase.h>

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }

inline bool is_npu(const at::TensorBase& tensor) { return tensor.defined() && tensor.is_privateuseone(); }
inline bool is_npu(const c10::TensorOptions& options) { return options.device().is_privateuseone(); }
inline bool is_npu(const c10::Device& device) { return device.is_privateuseone(); }

template <typename Placed>
void torch_check_npu(const Placed& placed) {
  TORCH_CHECK(is_npu(placed), "an argument must be on an NPU, and is not");
}

}  // namespace torch_npu::utils
