// What the host can learn of a task that has failed.
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

struct aclrtExceptionInfo {
  const Stream& stream;
  const StreamTask& task;
  aclError code;
};

namespace {

/// What the calls that have no status return for a null pointer.
constexpr uint32_t kUnknown = UINT32_MAX;

}  // namespace

aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback) {
  return Call([&](Device&) {
    if (callback == nullptr) return ProcessSystem().streams().SetFailureHandler({});
    ProcessSystem().streams().SetFailureHandler(
        [callback](const Stream& stream, const StreamTask& task, const StreamError& error) {
          const CallbackScope scope;
          aclrtExceptionInfo info = {stream, task, CodeOf(error)};
          callback(&info);
        });
  });
}

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info != nullptr ? static_cast<uint32_t>(info->task.number) : kUnknown;
}

uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info != nullptr ? info->stream.id : kUnknown;
}

uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info != nullptr ? info->task.thread : kUnknown;
}

uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info != nullptr ? info->stream.device.id() : kUnknown;
}

uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info != nullptr ? info->code : kUnknown;
}

aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo* /*info*/, void** /*devArgsPtr*/,
                                       uint32_t* /*devArgsLen*/) {
  return Call([](Device&) {
    throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a kernel's arguments are not in device memory here"};
  });
}

aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo* /*info*/, aclrtFuncHandle* /*func*/) {
  return Call(
      [](Device&) { throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay has no handles of kernel functions"}; });
}

aclError aclrtGetErrorVerbose(int32_t /*deviceId*/, aclrtErrorInfo* /*errorInfo*/) {
  return Call([](Device&) {
    throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "Belay does not simulate faults of the hardware; aclGetRecentErrMsg describes a kernel's"};
  });
}
