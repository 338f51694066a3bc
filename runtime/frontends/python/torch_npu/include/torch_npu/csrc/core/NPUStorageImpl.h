// The storage of a tensor on the device. Extensions cast to their own copies of these types, so the members and their
// order are fixed.
#pragma once

#include <ATen/core/TensorBase.h>
#include <c10/core/StorageImpl.h>

#include "acl/acl_base.h"

namespace torch_npu {

struct NPUStorageDesc {
  struct use_byte_size_t {};

  /// The shape that the storage was made for. In a blocked format, its bytes have the shape `storage_sizes_`.
  c10::SmallVector<int64_t, 5> base_sizes_, base_strides_, storage_sizes_;
  int64_t base_offset_ = 0;
  use_byte_size_t base_dtype_ = {};
  aclFormat origin_format_ = ACL_FORMAT_ND;
  aclFormat npu_format_ = ACL_FORMAT_ND;
  caffe2::TypeMeta data_type_ = caffe2::TypeMeta::Make<uint8_t>();
};

struct NPUStorageImpl : c10::StorageImpl {
  using c10::StorageImpl::StorageImpl;

  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

struct NPUBridge {
  static NPUStorageImpl* GetNpuStorageImpl(const at::TensorBase& tensor) {
    TORCH_CHECK(tensor.is_privateuseone(), "the tensor is on ", tensor.device(), ", and must be on an NPU");
    return static_cast<NPUStorageImpl*>(tensor.storage().unsafeGetStorageImpl());
  }

  static NPUStorageDesc& GetNpuStorageImplDesc(const at::TensorBase& tensor) {
    return GetNpuStorageImpl(tensor)->npu_desc_;
  }
};

}  // namespace torch_npu
