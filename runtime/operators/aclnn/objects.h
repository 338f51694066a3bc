// What the parts of the aclnn library share.
#pragma once

#include <fmt/core.h>

#include "belay/aclnn/optional/executor.h"
#include "runtime/operators/call.h"

namespace belay::operators {

/// Says on standard error why a call fails, unless BELAY_LOG is `off`, keeps that for aclGetRecentErrMsg, and returns
/// `status`.
aclnnStatus Reject(aclnnStatus status, std::string_view call, std::string_view reason);

/// Runs steps that may throw. Each sets `status` to what its failure returns.
aclnnStatus Guard(std::string_view call, const std::function<void(aclnnStatus& status)>& steps);

/// A row-major tensor with these values, in device memory of its own.
aclTensor MakeTensor(ge::DataType type, const std::vector<int64_t>& shape, const std::vector<long double>& values);

/// A row-major tensor that gets its memory when that is first asked for.
aclTensor MakeWorkspaceTensor(const gert::Shape& shape, ge::DataType type, ge::Format format);
/// Makes sure that such a tensor's memory will hold it as it is now.
void Reserve(const aclTensor& tensor);

/// The address of a tensor's first element, for a step that is about to run.
std::byte* AddressForRun(const aclTensor& tensor);

}  // namespace belay::operators
