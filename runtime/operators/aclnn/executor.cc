// An executor's own tensors, and the second step of an aclnn call.
#include "runtime/operators/aclnn/objects.h"

using namespace belay::operators;

namespace {

aclnnStatus Repoint(aclOpExecutor* executor, const aclOpExecutor::Storages* storages, size_t index, aclTensor* tensor,
                    void* data, const char* call = __builtin_FUNCTION()) {
  if (executor == nullptr || tensor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, call, "an argument is null");
  // The executor of a hand-written layer knows its caller's tensors only by the storage that they share.
  const bool has_places = !executor->inputs.empty() || !executor->outputs.empty();
  if (has_places && index >= storages->size())
    return Reject(ACLNN_ERR_PARAM_INVALID, call, "the executor has no such tensor");
  tensor->storage->address = data;
  if (has_places) (*storages)[index]->address = data;
  return OK;
}

}  // namespace

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& storageShape, const op::Shape& originShape, op::DataType type,
                                      op::Format storageFormat, op::Format originFormat) {
  aclTensor* tensor = Own(MakeWorkspaceTensor(storageShape, type, storageFormat));
  tensor->SetViewShape(tensor->original_shape = originShape);
  tensor->view_format = tensor->original_format = originFormat;
  return tensor;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset) {
  op::Strides strides;
  op::ToContiguousStrides(shape, strides);
  return CreateView(tensor, shape, shape, strides, offset);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& viewShape, const op::Shape& storageShape,
                                     const op::Strides& strides, int64_t offset) {
  if (tensor == nullptr) return nullptr;
  aclTensor* view = Own(*tensor);
  view->view_shape = view->original_shape = viewShape;
  view->storage_shape = storageShape;
  view->strides = strides;
  view->offset = offset;
  return view;
}

aclScalar* aclOpExecutor::AllocScalar(const void* value, op::DataType type) {
  const std::unique_ptr<aclScalar> scalar(aclCreateScalar(const_cast<void*>(value), op::ToAclDataType(type)));
  return scalar != nullptr ? Own(*scalar) : nullptr;
}

const aclTensor* aclOpExecutor::MakeVector(const std::vector<long double>& values, op::DataType type) {
  const aclTensor* tensor = nullptr;
  Guard("ConvertToTensor", [&](aclnnStatus&) { tensor = Own(MakeTensor(type, {std::ssize(values)}, values)); });
  return tensor;
}

aclnnStatus belay::detail::ExecuteOperator(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                           void* stream) {
  if (executor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, "aclnn", "the executor is null");
  const std::unique_ptr<aclOpExecutor> owner(executor->is_repeatable ? nullptr : executor);
  return Guard(executor->name, [&](aclnnStatus& status) {
    const uint64_t needed = executor->workspace_bytes;
    if (needed != 0 && (workspace == nullptr || workspace_bytes < needed))
      throw Error("the workspace is null or too small; {} bytes are needed", needed);
    status = ACLNN_ERR_RUNTIME_ERROR;
    for (const aclOpExecutor::Step& step : executor->steps) step(workspace, stream);
  });
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (executor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, __func__, "the executor is null");
  if (!executor->can_repeat) return Reject(ACLNN_ERR_INNER, __func__, "the call's layer has forbidden that");
  executor->is_repeatable = true;
  return OK;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  delete executor;
  return OK;
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return Repoint(executor, executor != nullptr ? &executor->inputs : nullptr, index, tensor, data);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return Repoint(executor, executor != nullptr ? &executor->outputs : nullptr, index, tensor, data);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  if (executor == nullptr || index < executor->inputs.size())
    return aclSetInputTensorAddr(executor, index, tensor, data);
  return aclSetOutputTensorAddr(executor, index - executor->inputs.size(), tensor, data);
}
