// A built-in operator, for real numbers. The host's processor does its work, as a task of the stream.
#pragma once

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Prepares out = self * other. The two are broadcast, and their types promoted, as in PyTorch.
BELAY_API aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                               uint64_t* workspaceSize, aclOpExecutor** executor);
/// Gives the multiplication that aclnnMulGetWorkspaceSize has prepared to the stream. The host's processor does the
/// work.
BELAY_API aclnnStatus aclnnMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
