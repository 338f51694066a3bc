// New tensors for an operator's results.
#pragma once

#include <ATen/ATen.h>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace at_npu::native {

struct OpPreparation {
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }

  static at::Tensor apply_tensor_without_format(const at::Tensor& model, c10::IntArrayRef sizes) {
    return at::empty(sizes, model.options());
  }

  static at::Tensor apply_tensor_without_format(const at::Tensor& model) {
    return at::empty(model.sizes(), model.options());
  }

  static at::Tensor apply_tensor_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                             bool keep_format = false) {
    return empty_with_format(sizes, options, format, keep_format);
  }

  /// In the format of `model`.
  static at::Tensor apply_tensor(const at::Tensor& model, c10::IntArrayRef sizes) {
    return empty_with_format(sizes, model.options(), get_npu_format(model));
  }

  static at::Tensor apply_tensor(const at::Tensor& model) { return apply_tensor(model, model.sizes()); }
};

}  // namespace at_npu::native
