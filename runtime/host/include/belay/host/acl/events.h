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

/// Makes an event with ACL_EVENT_SYNC, without which no stream can wait for it, and ACL_EVENT_TIME_LINE, without which
/// it has no time.
BELAY_API aclError aclrtCreateEvent(aclrtEvent* event);
/// Makes an event with the ACL_EVENT_ flags that are given.
BELAY_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
/// Makes an event that cannot be reset, and need not be. With ACL_EVENT_IPC, other processes may open it.
BELAY_API aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
/// Destroys an event.
BELAY_API aclError aclrtDestroyEvent(aclrtEvent event);
/// Adds a task to the stream that completes the event, once all earlier tasks have ended.
BELAY_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
/// Adds a task to the stream that makes the event unrecorded again.
BELAY_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
/// Says whether the event is complete. For the checker, a "complete" counts as a wait by the host.
BELAY_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
/// Holds the stream's later tasks until the event is complete. The checker reports two streams that share bytes without
/// this.
BELAY_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
/// These hold the host until the event is complete. `timeout` is in milliseconds, with -1 for none.
///@{
BELAY_API aclError aclrtSynchronizeEvent(aclrtEvent event);
BELAY_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);
///@}
/// Gives the host's time between two recorded events, in milliseconds. Both need ACL_EVENT_TIME_LINE.
BELAY_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent);

/// Gives the host's time at which the event was recorded, in microseconds.
BELAY_API aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp);

// An external record or wait links a graph that is being captured with what lies outside it, at each replay.
#define ACL_EVENT_RECORD_DEFAULT 0U
#define ACL_EVENT_RECORD_EXTERNAL 1U
#define ACL_EVENT_WAIT_DEFAULT 0U
#define ACL_EVENT_WAIT_EXTERNAL 1U

/// Is aclrtRecordEvent. With ACL_EVENT_RECORD_EXTERNAL, a captured graph records the event for what lies outside it, at
/// each replay.
BELAY_API aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag);
/// Is aclrtStreamWaitEvent with a timeout in seconds, or 0 for none.
BELAY_API aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout);
/// Is the same with a flag. With ACL_EVENT_WAIT_EXTERNAL, a captured graph waits for an event from outside it, at each
/// replay.
BELAY_API aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout, uint32_t flag);

#define ACL_NOTIFY_DEFAULT 0U

/// Each record lets one wait through, and the wait may be submitted first.
BELAY_API aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag);
/// Would give a number that is for the device's own copy engines, which Belay does not have. So this is refused.
BELAY_API aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t* notifyId);
/// Destroys a notification.
BELAY_API aclError aclrtDestroyNotify(aclrtNotify notify);
/// Adds a task to the stream that lets one wait through.
BELAY_API aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream);
/// Holds the stream until the notification is recorded, and uses that record up. `timeout` is in seconds, with 0 for
/// none.
BELAY_API aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout);

#define ACL_STREAM_WAIT_VALUE_GEQ 0U
#define ACL_STREAM_WAIT_VALUE_EQ 1U
#define ACL_STREAM_WAIT_VALUE_AND 2U
#define ACL_STREAM_WAIT_VALUE_NOR 3U

/// Adds a task to the stream that stores 64 bits in device memory.
BELAY_API aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);
/// Holds the stream until the 64 bits at `devAddr` compare with `value` as the ACL_STREAM_WAIT_VALUE_ flag says.
BELAY_API aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);

#ifdef __cplusplus
}
#endif
