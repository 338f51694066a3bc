// What the aclnn layers of operators that communicate call in the toolkit. They declare these functions themselves.
#include "runtime/operators/aclnn/objects.h"

extern "C" {

/// Belay has one server, which does the work of every kind.
BELAY_API void NnopbaseSetHcclServerType(void* /*executor*/, uint32_t /*type*/) {}

/// A layer passes a value of its own from the first step of a call to the second.
BELAY_API void NnopbaseSetUserHandle(void* executor, void* handle) {
  if (executor != nullptr) static_cast<aclOpExecutor*>(executor)->user_handle = handle;
}

BELAY_API void* NnopbaseGetUserHandle(void* executor) {
  return executor != nullptr ? static_cast<aclOpExecutor*>(executor)->user_handle : nullptr;
}
}
