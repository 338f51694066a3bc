#pragma once

#include <c10/util/Exception.h>

#include "acl/acl.h"

namespace c10_npu {

/// Throws, with acl's own account of the failure. After a kernel's fault, that is the finding.
inline void CheckAclStatus(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* cause = aclGetRecentErrMsg();
  TORCH_CHECK(false, cause != nullptr ? cause : c10::str("acl failed with ", status));
}

}  // namespace c10_npu

#define NPU_CHECK_ERROR(status, ...) ::c10_npu::CheckAclStatus(status)
