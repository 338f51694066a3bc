// Streams. Null is the device's default stream. The error of a task is kept until a call synchronises with its stream.
// Timeouts are in milliseconds, with -1 for none, and count only the time in which the stream is held by a wait.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_STREAM_FAST_LAUNCH 1U
#define ACL_STREAM_FAST_SYNC 2U
#define ACL_STREAM_HUGE 8U
/// For aclmdlRIBindStream.
#define ACL_STREAM_PERSISTENT 4U
/// Refused.
#define ACL_STREAM_DEVICE_USE_ONLY 0x20U

typedef enum aclrtStreamStatus { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY } aclrtStreamStatus;

/// Makes a stream on the current device.
BELAY_API aclError aclrtCreateStream(aclrtStream* stream);
/// Makes a stream. The priority and the flags are kept for the calls that ask. They bear only on speed.
BELAY_API aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag);
/// Waits for the stream's tasks, and destroys it.
BELAY_API aclError aclrtDestroyStream(aclrtStream stream);
/// Drops the tasks that have not run, where aclrtDestroyStream waits for them.
BELAY_API aclError aclrtDestroyStreamForce(aclrtStream stream);
/// Says whether all of the stream's tasks have ended. For the checker, a "complete" counts as a wait by the host.
BELAY_API aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);
/// These hold the host until the stream's tasks have ended, and return the error of one that failed: 507035 for a
/// vector core and 507015 for a cube core, or 507034 and 507014 if it hung.
///@{
BELAY_API aclError aclrtSynchronizeStream(aclrtStream stream);
BELAY_API aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
///@}
/// These do the same for every stream of the current device.
///@{
BELAY_API aclError aclrtSynchronizeDevice(void);
BELAY_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);
///@}

/// Gives the default stream of the current context.
BELAY_API aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream);
/// Gives the range of the streams' priorities, which change no result.
BELAY_API aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority, int32_t* greatestPriority);
/// These give the stream's number, and the flags and the priority that it was made with.
///@{
BELAY_API aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId);
BELAY_API aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags);
BELAY_API aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority);
///@}
/// Gives the number of the last task that this thread has submitted.
BELAY_API aclError aclrtGetThreadLastTaskId(uint32_t* taskId);

// Neither chip has the calls that take these. Programs name the types as they look for the calls with dlsym.
typedef struct aclrtStreamConfigHandle aclrtStreamConfigHandle;
typedef enum {
  ACL_RT_STREAM_WORK_ADDR_PTR,
  ACL_RT_STREAM_WORK_SIZE,
  ACL_RT_STREAM_FLAG,
  ACL_RT_STREAM_PRIORITY
} aclrtStreamConfigAttr;

#define ACL_CONTINUE_ON_FAILURE 0U
#define ACL_STOP_ON_FAILURE 1U

/// Chooses whether the stream goes on after a task fails. One that has stopped runs nothing more, and gives its error
/// to every call that synchronises with it.
BELAY_API aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);

typedef enum aclrtStreamAttr {
  ACL_STREAM_ATTR_FAILURE_MODE = 1,
  ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK,
  ACL_STREAM_ATTR_USER_CUSTOM_TAG,
  ACL_STREAM_ATTR_CACHE_OP_INFO,
  ACL_STREAM_ATTR_PRIORITY
} aclrtStreamAttr;

typedef union aclrtStreamAttrValue {
  uint64_t failureMode;
  uint32_t overflowSwitch, userCustomTag, cacheOpInfoSwitch, streamPriority, reserve[4];
} aclrtStreamAttrValue;

/// Sets an attribute. Belay has only the mode of failure, and refuses the other attributes.
BELAY_API aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                           aclrtStreamAttrValue* value);
/// Drops the stream's tasks that have not run.
BELAY_API aclError aclrtStreamAbort(aclrtStream stream);
/// Is refused with an error code.
BELAY_API aclError aclrtStreamStop(aclrtStream stream);

#ifdef __cplusplus
}
#endif
