// The steps by which a hand-written aclnn layer readies its tensors. Each returns null, with a message, for a mistake.
// The host's processor does their work, as a task of the stream.
#pragma once

#include "belay/aclnn/optional/executor.h"

namespace l0op {

/// Gives the tensor in row-major order, with no gaps. The result's storage shape and original shape are those of the
/// view.
BELAY_API const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
/// Copies to `y`, which has the type and the shape of `x`. As on the device, an executor's own contiguous tensor is not
/// copied to a contiguous one: whatever makes it then writes to `y` itself.
BELAY_API const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
/// Converts the tensor to another element type. A float becomes an integer by rounding toward zero, and saturates. An
/// integer wraps around.
BELAY_API const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor);

/// Gives the same elements in another shape, of which one extent may be -1.
BELAY_API const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
BELAY_API const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
/// Gives a tensor whose axis i is axis `axes[i]` of `x`.
BELAY_API const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
/// Renames a plain format, and moves nothing. Without an executor, it changes `x` itself.
BELAY_API const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor = nullptr);

}  // namespace l0op
