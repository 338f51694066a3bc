#pragma once

#include <fmt/core.h>

#include <vector>

#include "aclnn/acl_meta.h"

struct aclTensor {
  std::vector<int64_t> shape, strides, storage_shape;
  int64_t offset;
  aclDataType type;
  aclFormat format;
  void* data;
};

struct aclScalar {
  aclDataType type;
  std::vector<uint8_t> bytes;
};

struct aclIntArray : std::vector<int64_t> {};
struct aclFloatArray : std::vector<float> {};
struct aclBoolArray : std::vector<bool> {};
struct aclTensorList : std::vector<const aclTensor*> {};
struct aclScalarList : std::vector<const aclScalar*> {};

namespace belay::operators {

std::vector<int64_t> RowMajorStrides(const std::vector<int64_t>& shape);

/// Says on standard error why a call fails, unless BELAY_LOG is `off`, and returns `status`.
aclnnStatus Reject(aclnnStatus status, std::string_view call, std::string_view reason);

}  // namespace belay::operators
