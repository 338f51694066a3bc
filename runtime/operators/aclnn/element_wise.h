// Work on strided tensors, element by element, that the host's processor does as a task of a stream.
#pragma once

#include <span>

#include "runtime/operators/aclnn/objects.h"

namespace belay::operators {

/// Makes one element from the corresponding one of each input.
using ElementFunction = std::function<void(std::byte* result, std::span<const std::byte* const> inputs)>;

/// The inputs are broadcast to the output's shape. To the checker, an element is undefined if one that it is made from
/// is. Throws Error for elements of less than a byte, or for a negative stride.
void SubmitElementWise(const std::string& name, const aclTensor& output, const std::vector<aclTensor>& inputs,
                       const ElementFunction& function, aclrtStream stream);

/// For two tensors of one type.
void SubmitCopy(const aclTensor& to, const aclTensor& from, aclrtStream stream);

/// The same, at once and unseen by the streams, for a tiling function that is about to read `to`.
void CopyNow(const aclTensor& to, const aclTensor& from);

/// Stores a number as an element of that type. A float is rounded toward zero to an integer type, and saturates.
void StoreNumber(std::byte* element, ge::DataType type, long double value);

}  // namespace belay::operators
