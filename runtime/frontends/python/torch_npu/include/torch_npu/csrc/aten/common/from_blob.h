// A tensor over device memory that the caller owns.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <c10/util/strides.h>

#include "torch_npu/csrc/core/NPUStorageImpl.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu::native {

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const at::TensorOptions& options = {}) {
  const c10::Device device = c10_npu::detail::DeviceOrCurrent(options.device().index());
  const at::Tensor layout = at::from_blob(data, sizes, strides, options.device(c10::kCPU));
  c10::Storage storage(c10::make_intrusive<torch_npu::NPUStorageImpl>(
      c10::StorageImpl::use_byte_size_t(), static_cast<int64_t>(layout.storage().nbytes()), c10::DataPtr(data, device),
      /*allocator=*/nullptr, /*resizable=*/false));
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(
      std::move(storage), c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), options.dtype());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  return tensor;
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const at::TensorOptions& options = {}) {
  return at_npu::native::from_blob(data, sizes, c10::contiguous_strides(sizes), options);
}

}  // namespace at_npu::native
