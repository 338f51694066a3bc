// Events, notifications and words of memory, by which one stream waits for another. An event's time is the host's.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_EVENT_SYNC 1U
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 2U
#define ACL_EVENT_TIME_LINE 8U
/// Alone. A stream, captured or not, waits for such an event until it is recorded, and then resets it.
#define ACL_EVENT_EXTERNAL 0x20U
/// For aclrtCreateEventExWithFlag alone: an event that other processes may open.
#define ACL_EVENT_IPC 0x40U

typedef enum aclrtEventRecordedStatus {
  ACL_EVENT_RECORDED_STATUS_NOT_READY,
  ACL_EVENT_RECORDED_STATUS_COMPLETE
} aclrtEventRecordedStatus;

/// Has ACL_EVENT_SYNC, without which no stream can wait for an event, and ACL_EVENT_TIME_LINE, without which it has no
/// time.
BELAY_API aclError aclrtCreateEvent(aclrtEvent* event);
BELAY_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
BELAY_API aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
BELAY_API aclError aclrtDestroyEvent(aclrtEvent event);
BELAY_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
BELAY_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
BELAY_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
BELAY_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
BELAY_API aclError aclrtSynchronizeEvent(aclrtEvent event);
BELAY_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);
BELAY_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent);

/// In microseconds.
BELAY_API aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp);

// An external record or wait links a graph that is being captured with what lies outside it, at each replay.
#define ACL_EVENT_RECORD_DEFAULT 0U
#define ACL_EVENT_RECORD_EXTERNAL 1U
#define ACL_EVENT_WAIT_DEFAULT 0U
#define ACL_EVENT_WAIT_EXTERNAL 1U

BELAY_API aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag);
/// A stream's timeout is in seconds, with 0 for none.
BELAY_API aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout);
BELAY_API aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout, uint32_t flag);

#define ACL_NOTIFY_DEFAULT 0U

/// Each record lets one wait through, and the wait may be submitted first.
BELAY_API aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag);
BELAY_API aclError aclrtDestroyNotify(aclrtNotify notify);
BELAY_API aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream);
BELAY_API aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout);

#define ACL_STREAM_WAIT_VALUE_GEQ 0U
#define ACL_STREAM_WAIT_VALUE_EQ 1U
#define ACL_STREAM_WAIT_VALUE_AND 2U
#define ACL_STREAM_WAIT_VALUE_NOR 3U

BELAY_API aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);
BELAY_API aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);

#ifdef __cplusplus
}
#endif
