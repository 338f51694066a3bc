// The layout of a tensor's bytes. The plain formats are all row-major, and the only blocked one is FRACTAL_NZ.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/empty.h>

#include "torch_npu/csrc/core/NPUStorageImpl.h"

namespace at_npu::native {

inline int64_t get_npu_format(const at::Tensor& self) {
  return torch_npu::NPUBridge::GetNpuStorageImplDesc(self).npu_format_;
}

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self) {
  return c10::IntArrayRef(torch_npu::NPUBridge::GetNpuStorageImplDesc(self).storage_sizes_).vec();
}

/// With `keep_format`, the format holds even while torch.npu.config.allow_internal_format is off.
inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool keep_format = false) {
  return c10::Dispatcher::singleton()
      .findSchemaOrThrow("belay::empty_with_format", "")
      .typed<at::Tensor(c10::IntArrayRef, c10::ScalarType, c10::Device, int64_t, bool)>()
      .call(sizes, options.dtype().toScalarType(), options.device(), format, keep_format);
}

inline at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format) {
  if (get_npu_format(self) == acl_format) return self;
  return empty_with_format(self.sizes(), self.options(), acl_format).copy_(self);
}

}  // namespace at_npu::native
