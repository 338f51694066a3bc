// Checks of an aclnn call's arguments. Each logs what is wrong, and then runs `leave`. Repositories of operators often
// carry a header of the same macros, which then takes this one's place.
#pragma once

#include "belay/aclnn/optional/helpers.h"
#include "belay/aclnn/optional/log.h"

#define BELAY_CHECK_ARGUMENT(holds, leave, ...) OP_CHECK(holds, OP_LOGE(ACLNN_ERR_PARAM_INVALID, __VA_ARGS__), leave)

/// For a check that compares a tensor's `property`, whose value is `actual`, with `wanted`.
#define BELAY_CHECK_PROPERTY(holds, leave, tensor, property, actual, relation, wanted)                  \
  BELAY_CHECK_ARGUMENT(holds, leave, "the " property " of %s is %s, and must " relation " %s", #tensor, \
                       ::op::ToString(actual).GetString(), ::op::ToString(wanted).GetString())

#define BELAY_CHECK_RANK(tensor, comparison, relation, rank, leave)                                      \
  BELAY_CHECK_ARGUMENT((tensor)->GetViewShape().GetDimNum() comparison static_cast<size_t>(rank), leave, \
                       "%s has %zu axes, and must have " relation "%zu", #tensor,                        \
                       (tensor)->GetViewShape().GetDimNum(), static_cast<size_t>(rank))

/// Fails if the pointer is null.
#define OP_CHECK_NULL(pointer, leave) BELAY_CHECK_ARGUMENT((pointer) != nullptr, leave, "%s is null", #pointer)
/// Returns ACLNN_ERR_PARAM_NULLPTR from the caller if either result pointer of a GetWorkspaceSize call is null.
#define OP_CHECK_COMM_INPUT(workspace_size, executor)                                                        \
  BELAY_CHECK_ARGUMENT((workspace_size) != nullptr && (executor) != nullptr, return ACLNN_ERR_PARAM_NULLPTR, \
                       "workspaceSize or executor is null")

/// Fails unless the tensor's type is in the list `types`.
#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, types, leave)                                       \
  BELAY_CHECK_PROPERTY(::op::CheckType((tensor)->GetDataType(), types), leave, tensor, "type", \
                       (tensor)->GetDataType(), "be one of", types)
/// Fails unless the tensor has this type.
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, type, leave) \
  BELAY_CHECK_PROPERTY((tensor)->GetDataType() == (type), leave, tensor, "type", (tensor)->GetDataType(), "be", type)
/// Fails unless the two tensors have the same type.
#define OP_CHECK_DTYPE_NOT_SAME(tensor, other, leave) OP_CHECK_DTYPE_NOT_MATCH(tensor, (other)->GetDataType(), leave)
/// Fails unless a result of `type` may be stored as `stored_type`, as op::CanCast decides.
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(type, stored_type, leave)                                            \
  BELAY_CHECK_PROPERTY(::op::CanCast(type, stored_type), leave, the result, "type", type, "be able to become", \
                       stored_type)

/// Fails unless the tensor's view has this shape.
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave)                                           \
  BELAY_CHECK_PROPERTY((tensor)->GetViewShape() == (shape), leave, tensor, "shape", (tensor)->GetViewShape(), "be", \
                       shape)
/// Fails unless the views of the two tensors have the same shape.
#define OP_CHECK_SHAPE_NOT_EQUAL(tensor, other, leave) \
  OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, (other)->GetViewShape(), leave)
/// Fails unless the tensor's view broadcasts with this shape.
#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, leave)                                                \
  BELAY_CHECK_PROPERTY(::op::CheckBroadcastShape((tensor)->GetViewShape(), shape), leave, tensor, "shape", \
                       (tensor)->GetViewShape(), "broadcast with", shape)
/// Fails unless the views of the two tensors broadcast with each other.
#define OP_CHECK_BROADCAST(tensor, other, leave) OP_CHECK_BROADCAST_WITH_SHAPE(tensor, (other)->GetViewShape(), leave)
/// Fails unless the two views broadcast with each other, and otherwise stores their common shape in `result`.
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(tensor, other, result, leave)                                            \
  BELAY_CHECK_PROPERTY(::op::BroadcastInferShape((tensor)->GetViewShape(), (other)->GetViewShape(), result), leave, \
                       tensor, "shape", (tensor)->GetViewShape(), "broadcast with", (other)->GetViewShape())

/// These fail unless the tensor's view has exactly, at most or at least `rank` axes.
///@{
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) BELAY_CHECK_RANK(tensor, ==, "", rank, leave)
#define OP_CHECK_MAX_DIM(tensor, rank, leave) BELAY_CHECK_RANK(tensor, <=, "at most ", rank, leave)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) BELAY_CHECK_RANK(tensor, >=, "at least ", rank, leave)
///@}

/// Fails unless the two lists have the same length.
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(list, other, leave) \
  BELAY_CHECK_ARGUMENT((list)->Size() == (other)->Size(), leave, "%s and %s differ in length", #list, #other)

/// These fail if `has_failed` is true. They only log their message, since the failing step has already kept the cause.
///@{
#define OP_CHECK_INFERSHAPE(has_failed, leave, ...) \
  OP_CHECK(!(has_failed), OP_LOGE_WITHOUT_REPORT(, __VA_ARGS__), leave)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(...) OP_CHECK_INFERSHAPE(__VA_ARGS__)
///@}
