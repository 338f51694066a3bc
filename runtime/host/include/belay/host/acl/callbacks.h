// The host's functions that acl calls. None of them may wait for a stream or an event.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*aclrtCallback)(void* userData);
typedef void (*aclrtHostFunc)(void* args);
typedef enum aclrtCallbackBlockType { ACL_CALLBACK_NO_BLOCK, ACL_CALLBACK_BLOCK } aclrtCallbackBlockType;

/// Adds a call of `fn` to the stream, which waits for it. It runs on the thread that aclrtSubscribeHostFunc names, or
/// else on a new one.
BELAY_API aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args);
/// These name the thread that runs the stream's host functions, and take that back.
///@{
BELAY_API aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);
BELAY_API aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);
///@}
/// Runs the next host function on the calling thread. It waits up to `timeout` milliseconds for one, or with -1 for
/// ever.
BELAY_API aclError aclrtProcessHostFunc(int32_t timeout);

/// Adds a call of `fn` to the stream. The function runs on the subscribed thread, whose ID is its pthread_t, when that
/// calls aclrtProcessReport.
BELAY_API aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                                       aclrtStream stream);
/// These name the thread that runs the stream's callbacks, by its pthread_t, and take that back.
///@{
BELAY_API aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);
BELAY_API aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);
///@}
/// Runs the next callback on the calling thread. It waits up to `timeout` milliseconds for one, or with -1 for ever.
BELAY_API aclError aclrtProcessReport(int32_t timeout);

typedef enum { ACL_RT_STREAM_STATE_CREATE_POST = 1, ACL_RT_STREAM_STATE_DESTROY_PRE } aclrtStreamState;
typedef void (*aclrtStreamStateCallback)(aclrtStream stm, aclrtStreamState state, void* args);

/// Names a function that is called when a stream is created or destroyed. A null function removes the one of that name.
BELAY_API aclError aclrtRegStreamStateCallback(const char* regName, aclrtStreamStateCallback callback, void* args);

typedef struct aclrtExceptionInfo aclrtExceptionInfo;
typedef void (*aclrtExceptionInfoCallback)(aclrtExceptionInfo* exceptionInfo);

/// Names a function that is called for each task that fails.
BELAY_API aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback);
/// These say which task failed, on which stream, thread and device, and with which error code.
///@{
BELAY_API uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info);
BELAY_API uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info);
BELAY_API uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info);
BELAY_API uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info);
BELAY_API uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info);
///@}

typedef struct aclrtErrorInfo {
  uint8_t tryRepair, hasDetail, reserved[2];
  int errorType;
} aclrtErrorInfo;

/// These are refused, with ACL_ERROR_RT_FEATURE_NOT_SUPPORT.
///@{
BELAY_API aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo* info, void** devArgsPtr,
                                                 uint32_t* devArgsLen);
BELAY_API aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo* info, aclrtFuncHandle* func);
BELAY_API aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo* errorInfo);
///@}

#ifdef __cplusplus
}
#endif
