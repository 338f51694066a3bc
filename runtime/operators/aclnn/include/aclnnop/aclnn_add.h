// A built-in operator, for real numbers. The host's processor does its work, as a task of the stream.
#pragma once

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Prepares out = self + alpha * other. The two are broadcast, and their types promoted, as in PyTorch.
BELAY_API aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                                               aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
/// Gives the addition that aclnnAddGetWorkspaceSize has prepared to the stream. The host's processor does the work.
BELAY_API aclnnStatus aclnnAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
